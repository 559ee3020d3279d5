package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves the safe conjuncts that every reader of a shared subtree applies into the subtree. Predicates must have been
 * pushed down before, so that each reader's filter lies directly on its reference.
 */
public final class PushPredicatesIntoSubtrees {
    private final Plan plan;
    /** By ordinal, the conjuncts of all readers seen so far, over the subtree's own columns. */
    private final Map<Integer, Set<Expr>> common = new HashMap<>();

    private PushPredicatesIntoSubtrees(Plan plan) {
        this.plan = plan;
    }

    public static Plan apply(Plan plan) {
        return plan.subtrees().isEmpty() ? plan : new PushPredicatesIntoSubtrees(plan).push();
    }

    private Plan push() {
        plan.roots().forEach(root -> recordReaders(root.node()));
        var subtrees = new ArrayList<>(plan.subtrees());
        // Backwards, because a subtree's readers all come after it.
        for (int ordinal = subtrees.size() - 1; ordinal >= 0; ordinal--) {
            Plan.Subtree subtree = subtrees.get(ordinal);
            PlanNode node = PushDownPredicates.push(subtree.node(), List.copyOf(commonTo(ordinal)));
            subtrees.set(ordinal, new Plan.Subtree(subtree.name(), node, subtree.materialization()));
            recordReaders(node);
        }
        return new Plan(subtrees, plan.roots()).mapNodes(top -> Nodes.transformUp(top, this::withoutCommon));
    }

    private void recordReaders(PlanNode node) {
        switch (node) {
            case Filter(Reference reference, Expr predicate) -> recordReader(reference, Exprs.conjuncts(predicate));
            case Reference reference -> recordReader(reference, List.of());
            default -> Nodes.inputs(node).forEach(this::recordReaders);
        }
    }

    private void recordReader(Reference reference, List<Expr> conjuncts) {
        var own = new LinkedHashSet<Expr>();
        conjuncts.stream().filter(Exprs::isSafe).forEach(each -> own.add(inSubtree(reference, each)));
        common.computeIfAbsent(reference.ordinal(), _ -> own).retainAll(own);
    }

    private PlanNode withoutCommon(PlanNode node) {
        if (!(node instanceof Filter(Reference reference, Expr predicate))) {
            return node;
        }
        Set<Expr> pushed = commonTo(reference.ordinal());
        return Conjuncts.filter(
                reference,
                Exprs.conjuncts(predicate).stream()
                        .filter(each -> !pushed.contains(inSubtree(reference, each)))
                        .toList());
    }

    private Set<Expr> commonTo(int ordinal) {
        return common.getOrDefault(ordinal, Set.of());
    }

    private Expr inSubtree(Reference reference, Expr conjunct) {
        List<Column> columns = plan.subtrees().get(reference.ordinal()).node().columns();
        return Exprs.substitute(conjunct, Definitions.byPosition(reference.columns(), columns));
    }
}
