package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Shares a dependent join's left input between the join and its domain. It shares the lowest node that has the same
 * outer values, so that several subqueries of one select list read one subtree, not each the result of the last.
 */
final class OuterRows {
    private final List<Column> columns;
    private final Expr guard;
    private final PlanNode.Reference shared;
    private final PlanNode left;

    /** The domain is the distinct {@code columns} of the rows that pass {@code guard}. */
    OuterRows(PlanNode left, List<Column> columns, Expr guard, Correlations correlations) {
        this.columns = columns;
        this.guard = guard;
        var needed = new HashSet<>(columns);
        needed.addAll(Exprs.columns(guard));
        var above = new ArrayDeque<PlanNode>();
        PlanNode source = left;
        while (keepsEveryRow(source)
                && Nodes.inputs(source).getFirst().columns().containsAll(needed)) {
            above.push(source);
            source = Nodes.inputs(source).getFirst();
        }
        shared = correlations.shareOuterRows(source);
        PlanNode rebuilt = shared;
        for (PlanNode parent : above) {
            var inputs = new ArrayList<>(Nodes.inputs(parent));
            inputs.set(0, rebuilt);
            rebuilt = Nodes.withInputs(parent, inputs);
        }
        this.left = rebuilt;
    }

    /** The left input, now reading the shared subtree. */
    PlanNode left() {
        return left;
    }

    PlanNode distinctValues() {
        PlanCopier.Copy rows = PlanCopier.copy(shared);
        return new PlanNode.Aggregate(
                Projections.filter(rows.node(), Exprs.conjuncts(rows.of(guard))),
                columns.stream().map(rows::of).toList(),
                List.of());
    }

    /** Whether each row of its first input comes out at least once. */
    private static boolean keepsEveryRow(PlanNode node) {
        return node instanceof PlanNode.Project
                || (node instanceof PlanNode.Join join
                        && (join.kind() == Plain.LEFT
                                || join.kind() == Plain.SINGLE
                                || join.kind() instanceof JoinKind.Mark));
    }
}
