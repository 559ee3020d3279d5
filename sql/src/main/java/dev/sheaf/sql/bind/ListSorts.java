package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.catalog.DefaultNullOrder;
import dev.sheaf.logical.plan.Expr;
import java.util.List;
import java.util.Set;

/** Gives the functions that sort a list the session's place for NULL, where the call names none. */
record ListSorts(Scope scope) {
    private static final Set<String> ASCENDING =
            Set.of("list_sort", "array_sort", "list_grade_up", "array_grade_up", "grade_up");
    private static final Set<String> DESCENDING = Set.of("list_reverse_sort", "array_reverse_sort");

    /** The arguments of a call of any function. Unless the session chooses otherwise, NULL is last in both directions. */
    List<Expr> complete(String name, List<Expr> arguments) {
        boolean isReverse = DESCENDING.contains(name);
        boolean isOpen = isReverse
                ? arguments.size() == 1
                : ASCENDING.contains(name) && (arguments.size() == 1 || arguments.size() == 2);
        if (!isOpen || scope.clause() == Clause.CHECK || scope.clause() == Clause.GENERATED) {
            return arguments;
        }
        DefaultNullOrder chosen = Ordering.chosen(scope.binding());
        if (chosen == null || chosen == DefaultNullOrder.DEFAULT) {
            return arguments;
        }
        if (isReverse) {
            return List.of(arguments.getFirst(), place(chosen, true));
        }
        if (arguments.size() == 1) {
            return List.of(arguments.getFirst(), Literals.text("ASC"), place(chosen, false));
        }
        if (!Conversions.isConstant(arguments.getLast())) {
            throw Errors.unsupported("Under this default_null_order, a direction of " + name + " that is not constant");
        }
        Scalar direction = Conversions.evaluate(Conversions.cast(arguments.getLast(), DataType.VARCHAR));
        boolean descending = !direction.isNull() && direction.asText().strip().equalsIgnoreCase("DESC");
        return List.of(arguments.getFirst(), arguments.getLast(), place(chosen, descending));
    }

    private static Expr place(DefaultNullOrder order, boolean descending) {
        return Literals.text(order.putsNullsFirst(descending) ? "NULLS FIRST" : "NULLS LAST");
    }
}
