package dev.sheaf.optimizer.simplify;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Simplifies comparisons and IN over operands that are already simplified.
 *
 * <p>A lossless cast moves from the column to the literal. Where the column's type lacks the literal's value, the
 * nearest one that it has takes its place: for an integer {@code x}, {@code CAST(x AS DECIMAL) > 2.5} becomes
 * {@code x >= 3}.
 */
final class ComparisonSimplifier {
    /** A value of the narrower type, and its order against the literal. No such value lies between the two. */
    private record Neighbour(Scalar value, int order) {}

    private ComparisonSimplifier() {}

    static Expr compare(Comparison comparison, Expr left, Expr right) {
        if (left instanceof Literal && !(right instanceof Literal)) {
            return compare(comparison.flip(), right, left);
        }
        if (right instanceof Literal(Scalar value)) {
            return compareWithValue(comparison, left, value);
        }
        Expr leftSource = uncast(left);
        Expr rightSource = uncast(right);
        return leftSource != null && rightSource != null && leftSource.type().equals(rightSource.type())
                ? compare(comparison, leftSource, rightSource)
                : Exprs.compare(comparison, left, right);
    }

    private static Expr compareWithValue(Comparison comparison, Expr operand, Scalar value) {
        if (value.isNull()) {
            return switch (comparison) {
                case NOT_DISTINCT -> Exprs.isNull(operand);
                case DISTINCT -> Exprs.not(Exprs.isNull(operand));
                default -> Exprs.nullOf(DataType.BOOLEAN);
            };
        }
        if (value.type().equals(DataType.BOOLEAN)
                && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL)) {
            return value.equals(Scalar.TRUE) == (comparison == Comparison.EQUAL) ? operand : Connectives.not(operand);
        }
        Expr source = uncast(operand);
        Neighbour neighbour = source == null ? null : neighbour(value, source.type());
        if (source == null || neighbour == null) {
            return Exprs.compare(comparison, operand, new Literal(value));
        }
        return neighbour.order() == 0
                ? compareWithValue(comparison, source, neighbour.value())
                : compareWithNeighbour(comparison, source, neighbour);
    }

    private static Expr compareWithNeighbour(Comparison comparison, Expr source, Neighbour neighbour) {
        boolean below = neighbour.order() < 0;
        return switch (comparison) {
            case LESS, LESS_OR_EQUAL ->
                compareWithValue(below ? Comparison.LESS_OR_EQUAL : Comparison.LESS, source, neighbour.value());
            case GREATER, GREATER_OR_EQUAL ->
                compareWithValue(below ? Comparison.GREATER : Comparison.GREATER_OR_EQUAL, source, neighbour.value());
            case EQUAL -> falseUnlessNull(source);
            case NOT_EQUAL -> Connectives.not(falseUnlessNull(source));
            case DISTINCT -> Exprs.TRUE;
            case NOT_DISTINCT -> Exprs.FALSE;
        };
    }

    static Expr in(Expr operand, List<Scalar> values) {
        List<Scalar> distinct = List.copyOf(new LinkedHashSet<>(values));
        if (distinct.size() == 1) {
            return compareWithValue(Comparison.EQUAL, operand, distinct.getFirst());
        }
        Expr source = uncast(operand);
        List<Scalar> narrowed = source == null ? null : exactValues(distinct, source.type());
        if (source == null || narrowed == null) {
            return new Call(new Operation.In(distinct), List.of(operand), DataType.BOOLEAN);
        }
        return narrowed.isEmpty() ? falseUnlessNull(source) : in(source, narrowed);
    }

    /** Turns a search of a constant list into IN, which hashes the list and prunes. Returns any other call as it is. */
    static Expr searchOfList(String function, Call call) {
        boolean contains = function.equals("list_contains");
        if (!contains && !function.equals("= any")) {
            return call;
        }
        Expr operand = call.argument(contains ? 1 : 0);
        if (!(call.argument(contains ? 0 : 1) instanceof Literal(Scalar list))
                || list.isNull()
                || operand.type().isNested()
                || !list.type().equals(DataType.list(operand.type()))) {
            return call;
        }
        // To list_contains, a NULL element is just another value that differs.
        List<Scalar> values = list.elements().stream()
                .filter(each -> !(contains && each.isNull()))
                .toList();
        return values.isEmpty() ? call : in(operand, values);
    }

    /** Those of the values that {@code type} has, or null if that is not known of one. */
    private static @Nullable List<Scalar> exactValues(List<Scalar> values, DataType type) {
        var exact = new ArrayList<Scalar>();
        for (Scalar value : values) {
            Neighbour neighbour = value.isNull() ? new Neighbour(Scalar.nullOf(type), 0) : neighbour(value, type);
            if (neighbour == null) {
                return null;
            }
            if (neighbour.order() == 0) {
                exact.add(neighbour.value());
            }
        }
        return exact;
    }

    private static Expr falseUnlessNull(Expr operand) {
        return Exprs.and(List.of(Exprs.isNull(operand), Exprs.nullOf(DataType.BOOLEAN)));
    }

    /** The argument of a lossless cast. Booleans are left out, because the cast back to them does not round. */
    private static @Nullable Expr uncast(Expr expr) {
        if (expr instanceof Call call && call.operation() instanceof Operation.Cast) {
            DataType from = call.argument(0).type();
            boolean rounds = !from.equals(DataType.BOOLEAN) && !from.equals(DataType.NULL);
            return rounds && Casts.isLossless(from, call.type()) ? call.argument(0) : null;
        }
        return null;
    }

    /** Null if the value is outside the type's range. */
    private static @Nullable Neighbour neighbour(Scalar value, DataType type) {
        Scalar narrow = Simplifier.valueOf(new Call(new Operation.Cast(true), List.of(new Literal(value)), type));
        if (narrow == null || narrow.isNull()) {
            return null;
        }
        Scalar restored = Simplifier.valueOf(Exprs.cast(new Literal(narrow), value.type()));
        return restored == null ? null : new Neighbour(narrow, restored.compareTo(value));
    }
}
