package dev.sheaf.optimizer.subtree;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A plan's shared subtrees while a rewrite adds and replaces them. Meanwhile they may read each other in any order, and
 * some may go unread; {@link #toPlan} puts that right.
 */
public final class SubtreeList {
    private final List<Plan.Subtree> subtrees;

    public SubtreeList(List<Plan.Subtree> subtrees) {
        this.subtrees = new ArrayList<>(subtrees);
    }

    public int size() {
        return subtrees.size();
    }

    public Plan.Subtree get(int ordinal) {
        return subtrees.get(ordinal);
    }

    /** Returns the new subtree's ordinal. */
    public int add(Plan.Subtree subtree) {
        subtrees.add(subtree);
        return subtrees.size() - 1;
    }

    public void replace(int ordinal, PlanNode node) {
        Plan.Subtree old = get(ordinal);
        subtrees.set(ordinal, new Plan.Subtree(old.name(), node, old.materialization()));
    }

    /** For each ordinal, the number of references to it in the subtrees and {@code roots}. */
    public int[] countReaders(List<Plan.Root> roots) {
        int[] readers = new int[size()];
        Consumer<PlanNode> count = node -> {
            if (node instanceof PlanNode.Reference reference) {
                readers[reference.ordinal()]++;
            }
        };
        subtrees.forEach(subtree -> Nodes.forEach(subtree.node(), count));
        roots.forEach(root -> Nodes.forEach(root.node(), count));
        return readers;
    }

    /** The plan of {@code roots} and the subtrees that they reach, each after those that it reads. */
    public Plan toPlan(List<Plan.Root> roots) {
        var ordinals = new HashMap<Integer, Integer>();
        var reached = new ArrayList<Plan.Subtree>();
        var renumbered = new ArrayList<Plan.Root>();
        for (Plan.Root root : roots) {
            renumbered.add(new Plan.Root(renumber(root.node(), ordinals, reached), root.names()));
        }
        return new Plan(List.copyOf(reached), List.copyOf(renumbered));
    }

    private PlanNode renumber(PlanNode top, Map<Integer, Integer> ordinals, List<Plan.Subtree> reached) {
        return Nodes.transformUp(top, node -> {
            if (!(node instanceof PlanNode.Reference(int ordinal, List<Column> columns))) {
                return node;
            }
            Integer renumbered = ordinals.get(ordinal);
            if (renumbered == null) {
                Plan.Subtree subtree = get(ordinal);
                PlanNode body = renumber(subtree.node(), ordinals, reached);
                renumbered = reached.size();
                reached.add(new Plan.Subtree(subtree.name(), body, subtree.materialization()));
                ordinals.put(ordinal, renumbered);
            }
            return new PlanNode.Reference(renumbered, columns);
        });
    }
}
