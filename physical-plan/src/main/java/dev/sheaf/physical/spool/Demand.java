package dev.sheaf.physical.spool;

import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch at which a field or a shared expression is needed. It is computed once, when first asked for,
 * so those rows must cover every later use.
 */
final class Demand {
    /** Where more than one row in this many is needed, computing all is cheaper than finding out which. */
    private static final int DENSE_ADVANTAGE = 3;

    private final List<FilterTree.Node> nodes;
    private final FilterTree.Node ancestor;
    private final Selection union;
    private long unionOfBatch = -1;

    /** The union of the rows of {@code nodes}. */
    Demand(List<FilterTree.Node> nodes) {
        this.nodes = nodes;
        this.ancestor = commonAncestor(nodes);
        this.union = nodes.size() == 1 ? Selection.first(0) : new Selection();
    }

    /** The nodes among {@code users} that lie under no other: their rows are everybody's. */
    static List<FilterTree.Node> topmost(Collection<FilterTree.Node> users) {
        return users.stream()
                .filter(node -> users.stream().noneMatch(other -> !other.equals(node) && other.contains(node)))
                .toList();
    }

    /** The lowest node above all {@code users}. Its rows cover theirs even before their conditions have run. */
    static FilterTree.Node commonAncestor(Collection<FilterTree.Node> users) {
        FilterTree.Node ancestor = users.iterator().next();
        for (FilterTree.Node user : users) {
            while (!ancestor.contains(user)) {
                ancestor = Objects.requireNonNull(ancestor.parent);
            }
        }
        return ancestor;
    }

    /** Rows that cover it, and take no work to find. */
    Selection cover() {
        return ancestor.rows;
    }

    /**
     * Its own rows, or {@code cover} if they are much of that. {@code marks} is scratch space, all zeros before and after.
     */
    Selection rows(long batch, @Nullable Selection cover, byte[] marks) {
        if (nodes.size() == 1) {
            return nodes.getFirst().rows;
        }
        int needed = 0;
        for (FilterTree.Node node : nodes) {
            needed += node.rows.count();
        }
        if (cover != null && needed * DENSE_ADVANTAGE > cover.count()) {
            return cover;
        }
        if (unionOfBatch != batch) {
            unionOfBatch = batch;
            int end = 0;
            for (FilterTree.Node node : nodes) {
                mark(node.rows, marks);
                end = Math.max(end, node.rows.end());
            }
            collect(marks, end);
        }
        return union;
    }

    private static void mark(Selection selection, byte[] marks) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            marks[rows[i]] = 1;
        }
    }

    private void collect(byte[] marks, int end) {
        int[] rows = union.rows();
        int count = 0;
        for (int row = 0; row < end; row++) {
            rows[count] = row;
            count += marks[row];
        }
        Arrays.fill(marks, 0, end, (byte) 0);
        union.setCount(count);
    }
}
