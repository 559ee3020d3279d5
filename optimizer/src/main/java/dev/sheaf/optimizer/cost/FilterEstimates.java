package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates what a predicate keeps. Values are uniform over their range and columns are independent. Each conjunct
 * narrows its column for those after it, so {@code x >= 10 AND x < 20} counts as one range.
 */
final class FilterEstimates {
    private static final double UNKNOWN_SHARE = 0.2;
    private static final double PATTERN_SHARE = 0.05;
    private static final double COLUMN_ORDER_SHARE = 0.5;

    private final Estimate input;
    private final Map<Column, ColumnEstimate> narrowed = new HashMap<>();

    private FilterEstimates(Estimate input) {
        this.input = input;
    }

    static Estimate apply(Estimate input, Expr predicate) {
        var filter = new FilterEstimates(input);
        double share = filter.share(predicate);
        return new Estimate(input.rows() * share, () -> {
            var columns = new HashMap<>(input.columns());
            columns.putAll(filter.narrowed);
            return columns;
        });
    }

    /** The share of {@code input}'s rows for which {@code predicate} is true. */
    static double selectivity(Estimate input, Expr predicate) {
        return new FilterEstimates(input).share(predicate);
    }

    private double share(Expr predicate) {
        if (!(predicate instanceof Expr.Call call)) {
            return predicate instanceof Expr.Literal ? (predicate.equals(Exprs.TRUE) ? 1 : 0) : 0.5;
        }
        return switch (call.operation()) {
            case Operation.And _ -> shareOfAll(call.arguments());
            case Operation.Or _ -> shareOfAny(call.arguments());
            case Operation.Not _ -> 1 - selectivity(input, call.argument(0));
            case Operation.IsNull _ -> column(call.argument(0)).nullFraction();
            case Operation.In(List<Scalar> values) -> amongValues(call.argument(0), values.size());
            case Operation.Compare(Comparison comparison) -> compare(comparison, call.argument(0), call.argument(1));
            case Operation.Invoke _ when call.arguments().stream().anyMatch(FilterEstimates::isText) -> PATTERN_SHARE;
            default -> UNKNOWN_SHARE;
        };
    }

    private static boolean isText(Expr expr) {
        return expr.type().isBytes();
    }

    private double shareOfAll(List<Expr> conjuncts) {
        double kept = 1;
        for (Expr conjunct : conjuncts) {
            kept *= share(conjunct);
        }
        return kept;
    }

    private double shareOfAny(List<Expr> disjuncts) {
        double rejected = 1;
        for (Expr disjunct : disjuncts) {
            rejected *= 1 - selectivity(input, disjunct);
        }
        return 1 - rejected;
    }

    private double compare(Comparison comparison, Expr left, Expr right) {
        if (left instanceof Expr.Literal && !(right instanceof Expr.Literal)) {
            return compare(comparison.flip(), right, left);
        }
        double equalShare = 1 / Math.max(column(left).domain(), column(right).domain());
        return switch (comparison) {
            case EQUAL, NOT_DISTINCT -> right instanceof Expr.Literal ? amongValues(left, 1) : equalShare;
            case NOT_EQUAL, DISTINCT -> 1 - Math.min(equalShare, 0.5);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                right instanceof Expr.Literal(Scalar bound) ? inRange(left, comparison, bound) : COLUMN_ORDER_SHARE;
        };
    }

    private double amongValues(Expr operand, int count) {
        ColumnEstimate column = column(operand);
        double share = Math.min(1, count / column.domain());
        if (operand instanceof Expr.Call && !column.hasRange()) {
            // A function may map many values to one, as a prefix does.
            return Math.max(share, Math.min(count * PATTERN_SHARE, 0.5));
        }
        return keep(operand, column, share, column.low(), column.high());
    }

    private double inRange(Expr operand, Comparison comparison, Scalar bound) {
        ColumnEstimate column = column(operand);
        double position = ColumnEstimate.position(bound);
        if (!column.hasRange() || Double.isNaN(position)) {
            return keep(operand, column, UNKNOWN_SHARE, column.low(), column.high());
        }
        double step = bound.type().isFloating() ? 0 : 1;
        double low = column.low();
        double high = column.high();
        switch (comparison) {
            case LESS -> high = Math.min(high, position - step);
            case LESS_OR_EQUAL -> high = Math.min(high, position);
            case GREATER -> low = Math.max(low, position + step);
            default -> low = Math.max(low, position);
        }
        double width = column.high() - column.low() + step;
        double share = width > 0 && Double.isFinite(width) ? (high - low + step) / width : 1;
        return keep(operand, column, low > high ? 0 : Math.clamp(share, 1 / column.domain(), 1), low, high);
    }

    private double keep(Expr operand, ColumnEstimate before, double share, double low, double high) {
        if (operand instanceof Expr.ColumnRef(Column column)) {
            narrowed.put(column, before.narrow(share, low, high));
        }
        return share * (1 - before.nullFraction());
    }

    private ColumnEstimate column(Expr expr) {
        ColumnEstimate known = expr instanceof Expr.ColumnRef(Column column) ? narrowed.get(column) : null;
        return known == null ? input.of(expr) : known;
    }
}
