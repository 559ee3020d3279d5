package dev.sheaf.optimizer.physical;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.subtree.RecursionSteps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Takes out of a recursion's optimized step the work that is the same in every iteration, to be done once. */
final class Invariants {
    private final Plan step;
    private final int firstSlot;
    private final Estimator estimator;
    private final BitSet varyingSubtrees = new BitSet();
    private final List<Plan.Root> hoisted = new ArrayList<>();

    /** The roots of {@code once} fill the slots after the recursion's own inputs, for {@code repeated} to read. */
    record Split(Plan once, Plan repeated) {}

    private Invariants(PlanNode.Recursion recursion) {
        step = recursion.step();
        firstSlot = recursion.inputs().size();
        estimator = new Estimator(step);
    }

    static Split split(PlanNode.Recursion recursion) {
        return new Invariants(recursion).split();
    }

    private Split split() {
        var subtrees = new ArrayList<Plan.Subtree>();
        for (Plan.Subtree subtree : step.subtrees()) {
            boolean varies = varies(subtree.node());
            varyingSubtrees.set(subtrees.size(), varies);
            subtrees.add(varies ? subtree.withNode(hoist(subtree.node())) : subtree);
        }
        Plan.Root root = step.roots().getFirst();
        var repeated = new Plan(subtrees, List.of(new Plan.Root(hoist(root.node()), root.names())));
        return new Split(new Plan(step.subtrees(), List.copyOf(hoisted)), repeated);
    }

    private PlanNode hoist(PlanNode node) {
        if (varies(node) || !isWorthKeeping(node)) {
            return Nodes.mapInputs(node, this::hoist);
        }
        int slot = firstSlot + hoisted.size();
        hoisted.add(
                new Plan.Root(node, node.columns().stream().map(Column::name).toList()));
        return LoopInput.scan("invariant", slot, node.columns(), estimator.rows(node));
    }

    private boolean isWorthKeeping(PlanNode node) {
        return !(node instanceof PlanNode.Scan scan && scan.table() instanceof LoopInput)
                && (node instanceof PlanNode.Aggregate || estimator.rows(node) <= RecursionSteps.WORKING_ROWS);
    }

    private boolean varies(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan ->
                scan.table() instanceof LoopInput input && input.slot() == LoopInput.WORKING_TABLE;
            case PlanNode.Reference reference -> varyingSubtrees.get(reference.ordinal());
            // Its step might be volatile.
            case PlanNode.Recursion _ -> true;
            case PlanNode.Transform _ -> true;
            default ->
                Nodes.expressions(node).stream().anyMatch(Exprs::isVolatile)
                        || Nodes.inputs(node).stream().anyMatch(this::varies);
        };
    }
}
