package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites expressions so that each repeated call is an extra column, after the inputs. Over inputs {@code a} and
 * {@code b}, the outputs {@code a * b} and {@code a * b + 1} become {@code #2} and {@code #2 + 1}, sharing
 * {@code a * b}.
 *
 * <p>A shared call is computed for every row. So it must occur somewhere that every row reaches, or sharing would add
 * work and errors.
 */
final class SharedSubexpressions {
    private final int inputCount;
    private final Set<BoundExpr> unconditional = new HashSet<>();
    private final Map<BoundExpr, Integer> uses = new HashMap<>();
    private final Map<BoundExpr, BoundExpr> columnOfShared = new HashMap<>();
    private final List<BoundExpr> shared = new ArrayList<>();
    private final List<BoundExpr> outputs;

    SharedSubexpressions(List<BoundExpr> expressions) {
        inputCount = expressions.stream()
                .mapToInt(expression -> expression.inputs().length())
                .max()
                .orElse(0);
        expressions.forEach(this::collectUnconditional);
        expressions.forEach(this::countUses);
        outputs = expressions.stream().map(this::rewrite).toList();
    }

    int inputCount() {
        return inputCount;
    }

    /** The extra columns. Each reads only inputs and those before it. */
    List<BoundExpr> shared() {
        return shared;
    }

    List<BoundExpr> outputs() {
        return outputs;
    }

    private void collectUnconditional(BoundExpr expression) {
        if (expression instanceof BoundExpr.Call call && unconditional.add(call)) {
            switch (call.operation()) {
                case Operation.And _, Operation.Or _, Operation.Case _, Operation.Coalesce _ ->
                    collectUnconditional(call.arguments().getFirst());
                case Operation.Try _ -> {}
                default -> call.arguments().forEach(this::collectUnconditional);
            }
        }
    }

    /** The arguments of a shared call count once, however often it occurs. */
    private void countUses(BoundExpr expression) {
        if (expression instanceof BoundExpr.Call call) {
            if (uses.merge(call, 1, Integer::sum) == 1 || !isShared(call)) {
                call.arguments().forEach(this::countUses);
            }
        }
    }

    private boolean isShared(BoundExpr.Call call) {
        return uses.getOrDefault(call, 0) > 1 && unconditional.contains(call) && !call.isVolatile();
    }

    private BoundExpr rewrite(BoundExpr expression) {
        if (!(expression instanceof BoundExpr.Call call)) {
            return expression;
        }
        BoundExpr column = columnOfShared.get(call);
        if (column != null) {
            return column;
        }
        var rewritten = new BoundExpr.Call(
                call.operation(), call.arguments().stream().map(this::rewrite).toList(), call.type());
        if (!isShared(call)) {
            return rewritten;
        }
        int index = inputCount + shared.size();
        column = new BoundExpr.Input(index, "#" + index, call.type());
        shared.add(rewritten);
        columnOfShared.put(call, column);
        return column;
    }
}
