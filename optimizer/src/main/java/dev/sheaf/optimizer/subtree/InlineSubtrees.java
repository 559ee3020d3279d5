package dev.sheaf.optimizer.subtree;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.cost.Estimator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Copies a shared subtree into its readers where it need not, or should not, be computed once. The plan is already
 * decorrelated.
 *
 * <p>Subtrees are judged in order, each with the earlier ones already inlined into it. Copies of copies multiply, so
 * bounds on their number and on a subtree's size keep a chain of subtrees from doubling at every link.
 */
public final class InlineSubtrees {
    /** The most copies of one node that obeying NOT MATERIALIZED at several levels may make. */
    private static final int MAX_NESTED_COPIES = 8;
    /** The largest subtree that is recomputed unasked. */
    private static final int MAX_RECOMPUTED_SIZE = 16;
    /** Buffering a row and reading it back costs about as much as scanning and filtering this many. */
    private static final double BUFFERING_COST = 4;

    private final Estimator estimator;
    private final SubtreeList subtrees;
    private final BitSet inlined = new BitSet();
    /** For each inlined subtree, how often that repeats its most repeated node. */
    private final long[] copies;

    private InlineSubtrees(Plan plan) {
        estimator = new Estimator(plan);
        subtrees = new SubtreeList(plan.subtrees());
        copies = new long[subtrees.size()];
    }

    public static Plan apply(Plan plan) {
        if (plan.subtrees().isEmpty()) {
            return plan;
        }
        Plan reachable = new SubtreeList(plan.subtrees()).toPlan(plan.roots());
        return new InlineSubtrees(reachable).inline(reachable);
    }

    private Plan inline(Plan plan) {
        int[] readers = subtrees.countReaders(plan.roots());
        for (int ordinal = 0; ordinal < readers.length; ordinal++) {
            PlanNode declared = subtrees.get(ordinal).node();
            copies[ordinal] = readers[ordinal] * copiesWithin(declared);
            subtrees.replace(ordinal, expand(declared));
            inlined.set(ordinal, shouldInline(subtrees.get(ordinal), readers[ordinal], copies[ordinal]));
        }
        return subtrees.toPlan(plan.roots().stream()
                .map(root -> new Plan.Root(expand(root.node()), root.names()))
                .toList());
    }

    private long copiesWithin(PlanNode node) {
        if (node instanceof PlanNode.Reference reference && inlined.get(reference.ordinal())) {
            return copies[reference.ordinal()];
        }
        return Nodes.inputs(node).stream().mapToLong(this::copiesWithin).max().orElse(1);
    }

    private boolean shouldInline(Plan.Subtree subtree, int readers, long mostCopies) {
        if (readers == 1) {
            return subtree.materialization() != Plan.Materialization.ALWAYS;
        }
        if (Nodes.isVolatile(subtree.node())) {
            return false;
        }
        var nodes = new ArrayList<PlanNode>();
        Nodes.forEach(subtree.node(), nodes::add);
        return switch (subtree.materialization()) {
            case ALWAYS -> false;
            case NEVER -> mostCopies <= Math.max(readers, MAX_NESTED_COPIES);
            case BY_COST -> isCheapToRecompute(nodes, readers);
        };
    }

    /** Any other node either does real work or, as LIMIT does, may choose other rows each time. */
    private static boolean onlyStreams(PlanNode node) {
        return node instanceof PlanNode.Filter
                || node instanceof PlanNode.Project
                || node instanceof PlanNode.Union
                || Nodes.inputs(node).isEmpty();
    }

    /** {@code nodes} are those of one subtree, its top first. */
    private boolean isCheapToRecompute(List<PlanNode> nodes, int readers) {
        if (nodes.size() > MAX_RECOMPUTED_SIZE
                || !nodes.stream().allMatch(node -> onlyStreams(node) || node instanceof PlanNode.Join)) {
            return false;
        }
        double scanned = nodes.stream()
                .filter(node -> Nodes.inputs(node).isEmpty())
                .mapToDouble(estimator::rows)
                .sum();
        double rows = estimator.rows(nodes.getFirst());
        if (!nodes.stream().allMatch(InlineSubtrees::onlyStreams)) {
            // Joins that multiply their rows are cheaper to repeat than to buffer, and each copy gets its reader's
            // filters.
            return rows >= BUFFERING_COST * scanned;
        }
        return readers * scanned <= scanned + readers * BUFFERING_COST * rows;
    }

    /** A projection renames the copy's columns, since that keeps the order of a subtree that ends in ORDER BY. */
    private PlanNode expand(PlanNode top) {
        return Nodes.transformUp(top, node -> {
            if (!(node instanceof PlanNode.Reference(int ordinal, List<Column> columns)) || !inlined.get(ordinal)) {
                return node;
            }
            return Projections.rename(
                    PlanCopier.copy(subtrees.get(ordinal).node()).node(), columns);
        });
    }
}
