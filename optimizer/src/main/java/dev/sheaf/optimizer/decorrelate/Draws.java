package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Gives each outer row its own draw of the volatile calls in a correlated subquery, where rows with equal outer values
 * would share one. It numbers the outer rows and makes each such call read that number, so that no two rows have the same
 * outer values: {@code random()} becomes {@code CASE WHEN outer(row) IS NOT NULL THEN random() END}.
 *
 * <p>A subquery or a CTE without outer references is still computed once, also inside one that has them.
 */
final class Draws {
    private final Correlations correlations;
    private final Expr readsRow;
    private final BitSet visitedSubtrees = new BitSet();
    private boolean found;

    private Draws(Correlations correlations, Expr row) {
        this.correlations = correlations;
        this.readsRow = Exprs.not(Exprs.isNull(row));
    }

    /** The join, whose right input reads its left. If that input draws, the left has one more column. */
    static DependentJoin separate(DependentJoin join, Correlations correlations) {
        Column row = Column.fresh("row", DataType.BIGINT);
        var draws = new Draws(correlations, new Expr.OuterRef(join.correlation(), row));
        PlanNode right = draws.tie(join.right());
        if (!draws.found) {
            return join;
        }
        var numbered = new PlanNode.Window(
                join.left(), List.of(), List.of(), List.of(new WindowCall(row, Ranking.ROW_NUMBER)));
        return new DependentJoin(join.kind(), join.correlation(), numbered, right, join.condition());
    }

    private PlanNode tie(PlanNode node) {
        if (node instanceof PlanNode.Reference reference) {
            if (isCorrelated(reference) && !visitedSubtrees.get(reference.ordinal())) {
                visitedSubtrees.set(reference.ordinal());
                correlations.rewrite(reference.ordinal(), this::tie);
            }
            return reference;
        }
        if (node instanceof PlanNode.Transform) {
            // It runs once, since it cannot keep the rows of different outer values apart.
            return node;
        }
        var inputs = new ArrayList<PlanNode>();
        for (PlanNode input : Nodes.inputs(node)) {
            boolean isOwnQuery = node instanceof DependentJoin && !inputs.isEmpty();
            inputs.add(isOwnQuery && !isCorrelated(input) ? input : tie(input));
        }
        if (node instanceof PlanNode.Recursion recursion && Nodes.isVolatile(recursion.step())) {
            // A step can hold no outer reference, but runs apart for each outer value of its seed.
            found = true;
            inputs.set(0, Projections.filter(inputs.getFirst(), List.of(readsRow)));
        }
        return Nodes.mapExpressions(inputs.isEmpty() ? node : Nodes.withInputs(node, inputs), this::tie);
    }

    /** Conjuncts are tied one by one, so that the others can still become the keys of a join. */
    private Expr tie(Expr expr) {
        if (!Exprs.isVolatile(expr)) {
            return expr;
        }
        found = true;
        List<Expr> conjuncts = Exprs.conjuncts(expr);
        return conjuncts.size() > 1
                ? Exprs.and(conjuncts.stream().map(this::tie).toList())
                : Exprs.when(readsRow, expr);
    }

    private boolean isCorrelated(PlanNode node) {
        return !correlations.outerValues(node).isEmpty();
    }
}
