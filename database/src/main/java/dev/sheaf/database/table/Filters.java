package dev.sheaf.database.table;

import dev.sheaf.database.result.JavaValues;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.extension.Filter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates conditions to the public {@link Filter}s. A row passes a translation exactly if the condition is TRUE. */
record Filters(List<Field> fields) {
    /** Null if no filter says the same. */
    @Nullable
    Filter translate(BoundExpr condition) {
        if (!(condition instanceof BoundExpr.Call(Operation operation, List<BoundExpr> arguments, var _))) {
            return compare(condition, Comparison.EQUAL, new BoundExpr.Constant(Scalar.TRUE));
        }
        BoundExpr first = arguments.isEmpty() ? condition : arguments.getFirst();
        return switch (operation) {
            case Operation.Compare(Comparison comparison)
            when first instanceof BoundExpr.Constant -> compare(arguments.getLast(), comparison.flip(), first);
            case Operation.Compare(Comparison comparison) -> compare(first, comparison, arguments.getLast());
            case Operation.In(List<Scalar> values)
            when isColumn(first) ->
                new Filter.In(
                        nameOf(first),
                        values.stream()
                                .filter(value -> !value.isNull())
                                .map(Filters::value)
                                .toList());
            case Operation.IsNull _ when isColumn(first) -> new Filter.IsNull(nameOf(first));
            case Operation.Not _ -> negation(first);
            case Operation.And _ ->
                junction(arguments.stream().map(this::translate).toList(), Filter.And::new);
            case Operation.Or _ ->
                junction(arguments.stream().map(this::translate).toList(), Filter.Or::new);
            default -> null;
        };
    }

    private @Nullable Filter negation(BoundExpr negated) {
        if (!(negated instanceof BoundExpr.Call(Operation operation, List<BoundExpr> arguments, var _))) {
            return compare(negated, Comparison.EQUAL, new BoundExpr.Constant(Scalar.FALSE));
        }
        return switch (operation) {
            case Operation.IsNull _
            when isColumn(arguments.getFirst()) -> new Filter.IsNotNull(nameOf(arguments.getFirst()));
            case Operation.In(List<Scalar> values) ->
                junction(
                        values.stream()
                                .map(value -> compare(
                                        arguments.getFirst(), Comparison.NOT_EQUAL, new BoundExpr.Constant(value)))
                                .toList(),
                        Filter.And::new);
            default -> null;
        };
    }

    /** Null if any part is. A single part stands for itself. */
    static @Nullable Filter junction(List<? extends @Nullable Filter> parts, Function<List<Filter>, Filter> junction) {
        List<Filter> known =
                parts.stream().filter(Objects::nonNull).map(Filter.class::cast).toList();
        if (known.isEmpty() || known.size() < parts.size()) {
            return null;
        }
        return known.size() == 1 ? known.getFirst() : junction.apply(known);
    }

    /** Null if any part is. No row passes that of no parts. */
    static @Nullable Filter anyOf(List<? extends @Nullable Filter> parts) {
        return parts.isEmpty() ? new Filter.Or(List.of()) : junction(parts, Filter.Or::new);
    }

    private @Nullable Filter compare(BoundExpr left, Comparison comparison, BoundExpr right) {
        if (!isColumn(left)
                || comparison.isNullSafe()
                || !(right instanceof BoundExpr.Constant(Scalar constant))
                || constant.isNull()) {
            return null;
        }
        return new Filter.Compare(nameOf(left), Filter.Operator.valueOf(comparison.name()), value(constant));
    }

    private static boolean isColumn(BoundExpr expr) {
        return expr instanceof BoundExpr.Input && !expr.type().isNested();
    }

    private String nameOf(BoundExpr column) {
        return fields.get(((BoundExpr.Input) column).index()).name();
    }

    static Object value(Scalar constant) {
        return JavaValues.require(constant, Object.class);
    }
}
