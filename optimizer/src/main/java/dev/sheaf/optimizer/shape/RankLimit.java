package dev.sheaf.optimizer.shape;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** That a filter above a window keeps no row which ranks behind {@code count} in its partition. */
public record RankLimit(Ranking ranking, long count) {
    private static final Set<WindowFunction> BLIND_TO_LATER_ROWS =
            Set.of(Ranking.ROW_NUMBER, Ranking.RANK, Ranking.DENSE_RANK);

    /**
     * Null unless the window's input may lose rows that rank behind the limit. Those that it keeps of them get wrong
     * results, so no condition that can fail may come before the limit.
     */
    public static @Nullable RankLimit of(Expr predicate, PlanNode.Window window) {
        if (!window.calls().stream().map(WindowCall::function).allMatch(BLIND_TO_LATER_ROWS::contains)) {
            return null;
        }
        for (Expr conjunct : Exprs.conjuncts(predicate)) {
            for (WindowCall call : window.calls()) {
                long count = greatest(call.column().ref(), conjunct);
                if (count < Long.MAX_VALUE) {
                    return new RankLimit((Ranking) call.function(), Math.max(count, 1));
                }
            }
            if (!Exprs.isSafe(conjunct)) {
                return null;
            }
        }
        return null;
    }

    /** No greater {@code rank} meets the condition. */
    private static long greatest(Expr rank, Expr condition) {
        if (!(condition instanceof Expr.Call call) || !call.arguments().contains(rank)) {
            return Long.MAX_VALUE;
        }
        boolean isFirst = call.argument(0).equals(rank);
        return switch (call.operation()) {
            case Operation.Compare(Comparison comparison) ->
                greatest(isFirst ? comparison : comparison.flip(), valueOf(call.argument(isFirst ? 1 : 0)));
            case Operation.In(List<Scalar> values) ->
                values.stream()
                        .filter(value -> !value.isNull())
                        .mapToLong(Scalar::low)
                        .max()
                        .orElse(0);
            default -> Long.MAX_VALUE;
        };
    }

    private static long greatest(Comparison comparison, long bound) {
        return switch (comparison) {
            case EQUAL, NOT_DISTINCT, LESS_OR_EQUAL -> bound;
            case LESS -> bound == Long.MAX_VALUE ? bound : Math.max(bound, 1) - 1;
            case NOT_EQUAL, DISTINCT, GREATER, GREATER_OR_EQUAL -> Long.MAX_VALUE;
        };
    }

    private static long valueOf(Expr bound) {
        return bound instanceof Expr.Literal(Scalar value) && !value.isNull() ? value.low() : Long.MAX_VALUE;
    }
}
