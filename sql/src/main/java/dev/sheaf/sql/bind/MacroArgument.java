package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a macro's parameter stands for in one call. It is bound anew wherever the body names it, but always among the names
 * of the call's own place, so that nothing in the body captures them.
 *
 * @param name the parameter's
 * @param syntax null for a NULL that stands in while a definition is checked
 * @param type the parameter's, if it declares one
 * @param caller the scope in which {@code syntax} stands
 * @param depth how many expansions were open there
 */
record MacroArgument(
        String name,
        @Nullable ExpressionContext syntax,
        @Nullable DataType type,
        Scope caller,
        int depth) {
    /** Its value where the body names it. */
    Expr bind(Scope use) {
        Expr value = syntax == null ? Exprs.nullOf(DataType.NULL) : inCaller(() -> bind(syntax, use));
        return type == null ? value : Conversions.cast(value, type);
    }

    /** Closes the expansions that were opened since the call, for as long as {@code work} takes. */
    <T extends @Nullable Object> T inCaller(Supplier<T> work) {
        List<Binding.Expansion> open = caller.binding().expansions();
        List<Binding.Expansion> inner = List.copyOf(open.subList(depth, open.size()));
        open.subList(depth, open.size()).clear();
        try {
            return work.get();
        } finally {
            open.addAll(inner);
        }
    }

    /** A scalar macro's body shares the row and the grouping of its caller. In a subquery of the body, that is an outer row. */
    private Expr bind(ExpressionContext written, Scope use) {
        caller.binding().limits().repeat(written);
        if (use.grouping().equals(caller.grouping())) {
            return caller.in(use.clause()).bind(written);
        }
        Correlation row = use.environment()
                .outerRows()
                .filter(each -> each.scope().grouping().equals(caller.grouping()))
                .findFirst()
                .orElse(null);
        if (row == null) {
            return caller.bind(written);
        }
        Scope lender = caller.in(row.scope().clause());
        Expr value = lender.bind(written);
        if (Subqueries.occurIn(value)) {
            Environment inside = caller.environment().withOuter(List.of(row.seenFrom(lender)));
            return Scope.of(inside, Namespace.EMPTY, Clause.MACRO_ARGUMENT).bind(written);
        }
        return Exprs.transformUp(
                value, part -> part instanceof Expr.ColumnRef(Column column) ? row.reference(column) : part);
    }
}
