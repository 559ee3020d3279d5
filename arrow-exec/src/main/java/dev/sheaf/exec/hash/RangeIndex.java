package dev.sheaf.exec.hash;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds, within a chain of a {@link JoinIndex}, the rows whose values lie in a range. It may find others too, but misses none.
 *
 * <p>Each chain is sorted by its {@link #FIRST} column, so limits on that leave a slice, which two binary searches find.
 * One limit on a {@link #SECOND} column is met through a tree of maxima, which leads from one row of the slice that meets it
 * to the next. For {@code x BETWEEN low AND high}, the slice has the rows with {@code low <= x}, and the tree passes over
 * those with {@code high < x}. Either way a row that is found costs at most logarithmic time, and the others none.
 * Where the intervals are disjoint, as those of an ASOF JOIN are, the tree is not even climbed: the last row of the slice
 * meets the limit, and the running maximum before it does not.
 */
public final class RangeIndex {
    public static final int FIRST = 0;
    public static final int SECOND = 1;

    /** The most that it takes for a row: the arrays that stay, and those that it is sorted in. */
    public static final int BYTES_PER_ROW = 5 * Integer.BYTES + 8 * Long.BYTES + RowSorter.BYTES_PER_ROW;

    private static final List<SortColumn> BY_CHAIN_AND_CODE = List.of(
            new SortColumn(0, "chain", DataType.BIGINT, false, false),
            new SortColumn(1, "code", DataType.BIGINT, false, false));

    private final List<OrderCodes> codings;
    /** By position: the build row, and the code of its first column. */
    private final int[] rows;

    private final long[] codes;
    /** By the head of a chain: its first position, and the one after its last. */
    private final int[] starts;

    private final int[] ends;
    /** Node {@code n} has the children {@code 2n} and {@code 2n + 1}, and the second half holds the positions. */
    private final long[] maxima;
    /** By position: the greatest second code of its chain so far. */
    private final long[] runningMaxima;

    /**
     * For each column, all ones if its codes are complemented, which turns its limits around. That gives the first column an
     * upper limit and the second a lower one, so that a search goes backwards from the nearest row.
     */
    private final long[] flips;

    /**
     * A column of the build rows.
     *
     * @param hasUpperLimit whether searches will set an upper limit on it
     * @param wantsNulls whether a NULL meets every limit, and not none. Only for the second column
     */
    public record Values(FlatVector column, DataType type, boolean hasUpperLimit, boolean wantsNulls) {}

    /**
     * @param heads for each build row, the head of its chain, or {@link JoinIndex#END} if it is in none
     * @param columns one or two
     */
    public RangeIndex(int[] heads, List<Values> columns, MemoryReservation memory) {
        this.starts = memory.ints(heads.length);
        this.ends = memory.ints(heads.length);
        this.rows = byChain(heads, columns, memory);
        this.codings = columns.stream()
                .map(each -> new OrderCodes(each.column(), each.type(), rows))
                .toList();
        this.codes = memory.longs(rows.length);
        this.flips = new long[] {
            columns.getFirst().hasUpperLimit() ? 0 : -1, columns.getLast().hasUpperLimit() ? -1 : 0
        };
        FlatVector first = columns.get(FIRST).column();
        Arrays.setAll(codes, position -> codings.get(FIRST).of(first, rows[position]) ^ flips[FIRST]);
        if (!isSorted(heads)) {
            sort(heads, memory);
        }
        this.maxima = columns.size() > SECOND ? tree(columns.get(SECOND).column(), memory) : new long[0];
        this.runningMaxima = columns.size() > SECOND ? runningMaxima(heads, memory) : new long[0];
    }

    /** The rows that can meet the limits, chain by chain, and otherwise in their order. Fills {@link #starts} and {@link #ends}. */
    private int[] byChain(int[] heads, List<Values> columns, MemoryReservation memory) {
        FlatVector first = columns.getFirst().column();
        Values last = columns.getLast();
        IntPredicate isComparable = row -> heads[row] != JoinIndex.END
                && !first.isNull(row)
                && (last.wantsNulls() || !last.column().isNull(row));
        for (int row = 0; row < heads.length; row++) {
            if (isComparable.test(row)) {
                ends[heads[row]]++;
            }
        }
        int count = 0;
        for (int head = 0; head < heads.length; head++) {
            starts[head] = count;
            count += ends[head];
            ends[head] = starts[head];
        }
        int[] grouped = memory.ints(count);
        for (int row = 0; row < heads.length; row++) {
            if (isComparable.test(row)) {
                grouped[ends[heads[row]]++] = row;
            }
        }
        return grouped;
    }

    /** Rows often come in order: from a window, or from a table that is written as time passes. */
    private boolean isSorted(int[] heads) {
        for (int position = 1; position < rows.length; position++) {
            if (codes[position - 1] > codes[position] && heads[rows[position - 1]] == heads[rows[position]]) {
                return false;
            }
        }
        return true;
    }

    private void sort(int[] heads, MemoryReservation memory) {
        try (MemoryReservation scratch = memory.child()) {
            var chains = new FixedVector(heads.length, scratch);
            var unsorted = new FixedVector(heads.length, scratch);
            for (int position = 0; position < rows.length; position++) {
                chains.values()[rows[position]] = heads[rows[position]];
                unsorted.values()[rows[position]] = codes[position];
            }
            var keys = new RowBuffer(new FlatVector[] {chains, unsorted}, heads.length);
            RowSorter.sort(keys, BY_CHAIN_AND_CODE, rows, scratch);
            Arrays.setAll(codes, position -> unsorted.values()[rows[position]]);
        }
    }

    private long[] runningMaxima(int[] heads, MemoryReservation memory) {
        long[] running = memory.longs(rows.length);
        int leaves = maxima.length / 2;
        for (int head = 0; head < heads.length; head++) {
            long greatest = Long.MIN_VALUE;
            for (int position = starts[head]; position < ends[head]; position++) {
                greatest = Math.max(greatest, maxima[leaves + position]);
                running[position] = greatest;
            }
        }
        return running;
    }

    private long[] tree(FlatVector second, MemoryReservation memory) {
        int leaves = Math.max(1, 2 * Integer.highestOneBit(rows.length));
        long[] tree = memory.longs(Math.multiplyExact(2, leaves));
        Arrays.fill(tree, Long.MIN_VALUE);
        for (int position = 0; position < rows.length; position++) {
            tree[leaves + position] = second.isNull(rows[position])
                    ? Long.MAX_VALUE
                    : codings.get(SECOND).of(second, rows[position]) ^ flips[SECOND];
        }
        for (int node = leaves - 1; node > 0; node--) {
            tree[node] = Math.max(tree[2 * node], tree[2 * node + 1]);
        }
        return tree;
    }

    /** The build row at a position that a search gave. */
    public int row(int position) {
        return rows[position];
    }

    /** The last position up to {@code position} whose second code is at least {@code least}, or -1. */
    private int lastReaching(long least, int position) {
        int leaves = maxima.length / 2;
        int node = leaves + position;
        while (maxima[node] < least) {
            node = (node >>> Integer.numberOfTrailingZeros(node)) - 1;
            if (node == 0) {
                return -1;
            }
        }
        while (node < leaves) {
            node = maxima[2 * node + 1] >= least ? 2 * node + 1 : 2 * node;
        }
        return node - leaves;
    }

    /** One thread's search for the rows of a probe batch: {@link #begin}, any {@link #limit}s, then the positions. */
    public final class Search {
        private final int[] from;
        private final int[] to;
        private final long[] leastSecond;

        // The binary searches under way: the probe row, the code, and the positions that are left.
        private final int[] searching;
        private final long[] sought;
        private final int[] bases;
        private final int[] lengths;

        public Search(MemoryReservation memory) {
            this.from = memory.ints(Batch.CAPACITY);
            this.to = memory.ints(Batch.CAPACITY);
            this.leastSecond = memory.longs(Batch.CAPACITY);
            this.searching = memory.ints(Batch.CAPACITY);
            this.sought = memory.longs(Batch.CAPACITY);
            this.bases = memory.ints(Batch.CAPACITY);
            this.lengths = memory.ints(Batch.CAPACITY);
        }

        /** Each probe row {@code r} begins with the whole chain of {@code heads[r]}. */
        public void begin(Selection probeRows, int[] heads) {
            for (int i = 0; i < probeRows.count(); i++) {
                int row = probeRows.rows()[i];
                from[row] = starts[heads[row]];
                to[row] = ends[heads[row]];
                leastSecond[row] = Long.MIN_VALUE;
            }
        }

        /**
         * Keeps for each probe row the build rows where {@code column comparison limit} may hold, an order comparison.
         *
         * @param nullIsOpen whether a NULL limit keeps all rows, and not none
         */
        public void limit(int column, Comparison comparison, Vector limits, boolean nullIsOpen, Selection probeRows) {
            OrderCodes coding = codings.get(column);
            boolean upper = comparison.holds(-1) == (flips[column] == 0);
            int inward = comparison.holds(0) ? 0 : comparison.holds(-1) ? -1 : 1;
            FlatVector values = limits.base();
            int[] ids = limits.ids();
            int count = 0;
            for (int i = 0; i < probeRows.count(); i++) {
                int row = probeRows.rows()[i];
                if (values.isNull(ids[row])) {
                    to[row] = nullIsOpen ? to[row] : from[row];
                    continue;
                }
                long code = coding.of(values, ids[row]);
                long inclusive = (coding.isExact(code) ? code + inward : code) ^ flips[column];
                if (column == SECOND) {
                    leastSecond[row] = Math.max(leastSecond[row], inclusive);
                } else if (from[row] < to[row] && (upper || inclusive != Long.MIN_VALUE)) {
                    searching[count] = row;
                    sought[count] = upper ? inclusive : inclusive - 1;
                    bases[count] = from[row];
                    lengths[count++] = to[row] - from[row];
                }
            }
            findFirstAbove(count, upper ? to : from);
        }

        /** The binary searches take their steps in turn, so that their cache misses overlap. */
        private void findFirstAbove(int count, int[] found) {
            int longest = 0;
            for (int i = 0; i < count; i++) {
                longest = Math.max(longest, lengths[i]);
            }
            for (; longest > 1; longest -= longest >>> 1) {
                halve(count);
            }
            for (int i = 0; i < count; i++) {
                found[searching[i]] = codes[bases[i]] <= sought[i] ? bases[i] + 1 : bases[i];
            }
        }

        private void halve(int count) {
            for (int i = 0; i < count; i++) {
                int half = lengths[i] >>> 1;
                bases[i] += half & ~isLess(sought[i], codes[bases[i] + half]);
                lengths[i] -= half;
            }
        }

        /** All ones or zero, by arithmetic, since no branch could be predicted. */
        private static int isLess(long left, long right) {
            long difference = left - right;
            return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> (Long.SIZE - 1));
        }

        /** A probe row's first position, or {@link JoinIndex#END}. */
        public int first(int row) {
            return next(row, to[row]);
        }

        /** Goes backwards, because of the intervals that begin before a point, the last ones are the likeliest to hold it. */
        public int next(int row, int position) {
            int next = position - 1;
            if (maxima.length > 0 && next >= from[row]) {
                next = runningMaxima[next] < leastSecond[row] ? JoinIndex.END : lastReaching(leastSecond[row], next);
            }
            return next >= from[row] ? next : JoinIndex.END;
        }
    }
}
