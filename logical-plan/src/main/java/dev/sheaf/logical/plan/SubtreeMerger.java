package dev.sheaf.logical.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Gathers the shared subtrees of several plans in one list, with one copy of a subtree that several of them hold. A
 * subtree is known by its columns, which no other node defines.
 *
 * <p>Adding {@code [a, b]} and then {@code [c, b]} gives {@code [a, b, c]}, and turns the second plan's references
 * to 0 into references to 2.
 */
public final class SubtreeMerger {
    private final List<Plan.Subtree> subtrees = new ArrayList<>();
    private final Map<List<Column>, Integer> ordinalsByColumns = new HashMap<>();

    /** Adds the subtrees that are new, and returns what rebases a node that read {@code added} to read this list. */
    public UnaryOperator<PlanNode> add(List<Plan.Subtree> added) {
        int[] ordinals = new int[added.size()];
        UnaryOperator<PlanNode> rebase = UnaryOperator.identity();
        for (int i = 0; i < ordinals.length; i++) {
            ordinals[i] = ordinalOf(added.get(i), rebase);
            if (ordinals[i] != i) {
                rebase = top -> rebase(top, ordinals);
            }
        }
        return rebase;
    }

    /** Adds a subtree whose references already read this list, and returns its ordinal. */
    public int append(Plan.Subtree subtree) {
        return ordinalOf(subtree, UnaryOperator.identity());
    }

    private int ordinalOf(Plan.Subtree subtree, UnaryOperator<PlanNode> rebase) {
        List<Column> columns = subtree.node().columns();
        Integer known = columns.isEmpty() ? null : ordinalsByColumns.putIfAbsent(columns, subtrees.size());
        if (known != null) {
            return known;
        }
        subtrees.add(subtree.withNode(rebase.apply(subtree.node())));
        return subtrees.size() - 1;
    }

    private static PlanNode rebase(PlanNode top, int[] ordinals) {
        return Nodes.transformDeep(
                top,
                node -> node instanceof PlanNode.Reference(int ordinal, List<Column> columns)
                        ? new PlanNode.Reference(ordinals[ordinal], columns)
                        : node);
    }

    public List<Plan.Subtree> subtrees() {
        return List.copyOf(subtrees);
    }
}
