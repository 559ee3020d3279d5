package dev.sheaf.optimizer.joinorder;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.joinorder.JoinTrees.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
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
        var connected = new HashMap<Long, Optional<Tree>>();
        while (forest.size() > 1) {
            Tree next = smallestJoin(
                            forest,
                            (a, b) -> connected.computeIfAbsent(
                                    a.relations() | b.relations(), _ -> Optional.ofNullable(join(a, b, false))))
                    .or(() -> smallestJoin(forest, (a, b) -> Optional.ofNullable(join(a, b, true))))
                    .orElseThrow();
            forest.removeIf(tree -> JoinGraph.contains(next.relations(), tree.relations()));
            forest.addFirst(next);
        }
        return forest.getFirst();
    }

    private Optional<Tree> smallestJoin(List<Tree> forest, BiFunction<Tree, Tree, Optional<Tree>> joiner) {
        var candidates = new ArrayList<Tree>();
        for (int i = 0; i < forest.size(); i++) {
            Checkpoint.tick();
            for (int j = i + 1; j < forest.size(); j++) {
                joiner.apply(forest.get(i), forest.get(j)).ifPresent(candidates::add);
            }
        }
        return candidates.stream().min(Comparator.comparingDouble(trees::rows));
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
