package dev.sheaf.database.table;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.extension.Filter;
import dev.sheaf.physical.dynamic.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates the bounds of dynamic filters to the public {@link Filter}s. Every wanted row passes a translation. */
record DomainFilters(List<Field> fields) {
    /** The column that {@code term} is, perhaps as a wider integer, as in a join of INTEGER with BIGINT; or else null. */
    static BoundExpr.@Nullable Input columnOf(BoundExpr term) {
        if (term instanceof BoundExpr.Call(Operation.Cast _, List<BoundExpr> arguments, DataType type)
                && type.isInteger()
                && arguments.getFirst().type().isInteger()
                && ExactNumbers.maximum(type)
                        > ExactNumbers.maximum(arguments.getFirst().type())) {
            return columnOf(arguments.getFirst());
        }
        return term instanceof BoundExpr.Input input && !input.type().isNested() ? input : null;
    }

    /** Null if every row is wanted, as far as a filter can say. */
    @Nullable
    Filter translate(BoundExpr term, Domain domain) {
        BoundExpr.Input input = columnOf(term);
        if (input == null) {
            return null;
        }
        Field column = fields.get(input.index());
        var wanted = new ArrayList<Filter>();
        if (domain.values()) {
            wanted.add(values(column, domain));
        }
        if (domain.nulls()) {
            wanted.add(new Filter.IsNull(column.name()));
        }
        return Filters.anyOf(wanted);
    }

    private static Filter values(Field column, Domain domain) {
        List<Scalar> keys = domain.keys() == null ? List.of() : domain.keys().few();
        if (!keys.isEmpty()) {
            return new Filter.In(
                    column.name(),
                    keys.stream()
                            .filter(key -> fits(key, column.type()))
                            .sorted()
                            .map(key -> value(key, column.type()))
                            .toList());
        }
        var bounds = new ArrayList<Filter>();
        addBound(column, domain.low(), Filter.Operator.GREATER_OR_EQUAL, Filter.Operator.GREATER, bounds);
        addBound(column, domain.high(), Filter.Operator.LESS_OR_EQUAL, Filter.Operator.LESS, bounds);
        return Objects.requireNonNullElse(
                Filters.junction(bounds, Filter.And::new), new Filter.IsNotNull(column.name()));
    }

    private static void addBound(
            Field column,
            Domain.@Nullable Bound bound,
            Filter.Operator inclusive,
            Filter.Operator exclusive,
            List<Filter> bounds) {
        if (bound != null && fits(bound.value(), column.type())) {
            bounds.add(new Filter.Compare(
                    column.name(), bound.inclusive() ? inclusive : exclusive, value(bound.value(), column.type())));
        }
    }

    private static boolean fits(Scalar value, DataType type) {
        return !type.isInteger() || ExactNumbers.fitsInteger(value.low(), type);
    }

    private static Object value(Scalar value, DataType type) {
        return Filters.value(type.isInteger() ? Scalar.ofLong(type, value.low()) : value);
    }
}
