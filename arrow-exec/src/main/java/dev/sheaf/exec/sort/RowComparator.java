package dev.sheaf.exec.sort;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Compares a left row with a right row, of one buffer or of two. Thread-safe. */
public final class RowComparator {
    private static final int STRIDE = 8;

    private final SortColumn[] keys;
    private final FlatVector[] leftColumns;
    private final FlatVector[] rightColumns;

    public RowComparator(RowBuffer rows, List<SortColumn> keys) {
        this(rows::column, rows::column, keys);
    }

    /** Each side gives its columns by their index. */
    public RowComparator(IntFunction<FlatVector> left, IntFunction<FlatVector> right, List<SortColumn> keys) {
        this.keys = keys.toArray(SortColumn[]::new);
        this.leftColumns = new FlatVector[keys.size()];
        this.rightColumns = new FlatVector[keys.size()];
        Arrays.setAll(leftColumns, i -> left.apply(keys.get(i).index()));
        Arrays.setAll(rightColumns, i -> right.apply(keys.get(i).index()));
    }

    /** The first position from {@code from} that passes {@code test}, or else {@code to}. All later ones must pass too. */
    public static int firstWhere(int from, int to, IntPredicate test) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /**
     * Sets {@code changes[p]} where row {@code order[p]} does not tie with the row before it. Both sides must be one
     * buffer, and the rows sorted by these keys between the changes that are marked already. It is quicker than comparing rows, because it takes one column at a time.
     */
    public void markChanges(int[] order, boolean[] changes) {
        for (int i = 0; i < keys.length; i++) {
            DataType type = keys[i].type();
            FlatVector column = leftColumns[i];
            for (int from = 1, to; from < order.length; from = to) {
                Checkpoint.tick();
                to = from + Math.min(order.length - from, Batch.CAPACITY);
                if (column instanceof FixedVector fixed
                        && !fixed.isWide()
                        && !fixed.mayHaveNulls()
                        && type.kind() != TypeKind.INTERVAL) {
                    markWords(fixed.values(), type.isFloating(), order, from, to, changes);
                } else {
                    markValues(column, type, order, from, to, changes);
                }
            }
        }
    }

    private static void markWords(long[] values, boolean isFloating, int[] order, int from, int to, boolean[] changes) {
        for (int at = from; at < to; at++) {
            long value = values[order[at]];
            long before = values[order[at - 1]];
            changes[at] |= isFloating ? OrderKeys.ofDouble(value) != OrderKeys.ofDouble(before) : value != before;
        }
    }

    /** Where the earlier keys tie, this one is sorted, so a stride whose ends tie has no change. */
    private static void markValues(FlatVector column, DataType type, int[] order, int from, int to, boolean[] changes) {
        for (int first = from; first < to; first += STRIDE) {
            int end = Math.min(first + STRIDE, to);
            if (anyOf(changes, first, end) || differ(column, type, order[first - 1], order[end - 1])) {
                for (int at = first; at < end; at++) {
                    changes[at] = changes[at] || differ(column, type, order[at - 1], order[at]);
                }
            }
        }
    }

    private static boolean anyOf(boolean[] flags, int from, int to) {
        boolean any = false;
        for (int at = from; at < to; at++) {
            any |= flags[at];
        }
        return any;
    }

    private static boolean differ(FlatVector column, DataType type, int left, int right) {
        return (column.isNull(left) || column.isNull(right))
                ? column.isNull(left) != column.isNull(right)
                : ValueOrder.compare(type, column, left, column, right) != 0;
    }

    public int compare(int left, int right) {
        for (int i = 0; i < keys.length; i++) {
            SortColumn key = keys[i];
            FlatVector leftColumn = leftColumns[i];
            FlatVector rightColumn = rightColumns[i];
            int order;
            if (leftColumn.isNull(left) || rightColumn.isNull(right)) {
                order = Boolean.compare(
                        leftColumn.isNull(left) != key.nullsFirst(), rightColumn.isNull(right) != key.nullsFirst());
            } else {
                order = key.descending()
                        ? ValueOrder.compare(key.type(), rightColumn, right, leftColumn, left)
                        : ValueOrder.compare(key.type(), leftColumn, left, rightColumn, right);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
