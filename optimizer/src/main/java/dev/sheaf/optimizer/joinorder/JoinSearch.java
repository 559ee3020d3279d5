package dev.sheaf.optimizer.joinorder;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.joinorder.JoinTrees.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Searches a graph's join trees, bushy ones included: by dynamic programming over its connected subgraphs if it is
 * small, and greedily if it is large or needs a cross product.
 */
final class JoinSearch {
    /** Keeps the worst case, a key that all relations share, to some thousands of pairs. */
    private static final int MAX_EXHAUSTIVE_RELATIONS = 9;

    private final JoinGraph graph;
    private final JoinTrees trees;

    JoinSearch(JoinGraph graph, Estimator estimator) {
        this.graph = graph;
        this.trees = new JoinTrees(graph, estimator);
    }

    PlanNode cheapest() {
        List<Tree> leaves = trees.leaves();
        Tree best = leaves.size() <= MAX_EXHAUSTIVE_RELATIONS ? exhaustively(leaves) : null;
        return (best == null ? greedily(leaves) : best).node();
    }

    /** Null if no tree avoids cross products. */
    private @Nullable Tree exhaustively(List<Tree> leaves) {
        @Nullable Tree[] best = new Tree[1 << leaves.size()];
        leaves.forEach(leaf -> best[(int) leaf.relations()] = leaf);
        for (int set = 1; set < best.length; set++) {
            Checkpoint.tick();
            int lowest = Integer.lowestOneBit(set);
            int others = set - lowest;
            for (int part = others; part != 0; part = (part - 1) & others) {
                Tree first = best[set - part];
                Tree second = best[part];
                if (first != null && second != null) {
                    best[set] = cheaper(best[set], join(first, second, false));
                }
            }
        }
        return best[best.length - 1];
    }

    private static @Nullable Tree cheaper(@Nullable Tree a, @Nullable Tree b) {
        return a == null || (b != null && b.cost().total() < a.cost().total()) ? b : a;
    }

    /** Joins the pair with the smallest result until one tree is left. */
    private Tree greedily(List<Tree> leaves) {
        var forest = new ArrayList<>(leaves);
        List<Tree> candidates = allJoins(forest, false);
        while (forest.size() > 1) {
            Tree next = Collections.min(
                    candidates.isEmpty() ? allJoins(forest, true) : candidates,
                    Comparator.comparingDouble(trees::rows));
            Predicate<Tree> overlaps = tree -> (tree.relations() & next.relations()) != 0;
            forest.removeIf(overlaps);
            candidates.removeIf(overlaps);
            candidates.addAll(0, joinsOf(next, forest, false));
            forest.addFirst(next);
        }
        return forest.getFirst();
    }

    private List<Tree> allJoins(List<Tree> forest, boolean allowCrossProduct) {
        var joins = new ArrayList<Tree>();
        for (int i = 0; i < forest.size(); i++) {
            joins.addAll(joinsOf(forest.get(i), forest.subList(i + 1, forest.size()), allowCrossProduct));
        }
        return joins;
    }

    private List<Tree> joinsOf(Tree tree, List<Tree> others, boolean allowCrossProduct) {
        Checkpoint.tick();
        return others.stream()
                .map(other -> join(tree, other, allowCrossProduct))
                .filter(Objects::nonNull)
                .toList();
    }

    private @Nullable Tree join(Tree a, Tree b, boolean allowCrossProduct) {
        boolean inOrder = graph.attachmentOf(a.relations()) == null;
        Tree left = inOrder ? a : b;
        Tree right = inOrder ? b : a;
        return graph.canJoin(left.relations(), right.relations())
                        && (allowCrossProduct || graph.connects(left.relations(), right.relations()))
                ? trees.join(left, right)
                : null;
    }
}
