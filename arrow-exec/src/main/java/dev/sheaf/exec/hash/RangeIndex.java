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
import java.util.stream.IntStream;

/**
 * Finds, within a chain of a {@link JoinIndex}, the rows whose values lie in a range. It may find others too, but misses none.
 *
 * <p>Each chain is sorted by its {@link #FIRST} column, so limits on that leave a slice, which two binary searches find.
 * One limit on a {@link #SECOND} column is met through a tree of maxima, which leads from one row of the slice that meets it
 * to the next. For {@code x BETWEEN low AND high}, the slice has the rows with {@code low <= x}, and the tree passes over
 * those with {@code high < x}. Either way a row that is found costs at most logarithmic time, and the others none.
 */
public final class RangeIndex {
    public static final int FIRST = 0;
    public static final int SECOND = 1;

    /** The most that it takes for a row: the arrays that stay, and those that it is sorted in. */
    public static final int BYTES_PER_ROW = 4 * Integer.BYTES + 7 * Long.BYTES + RowSorter.BYTES_PER_ROW;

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
    /** All ones if the second column has an upper limit: complementing its codes makes that a lower one. */
    private final long flip;

    /** A column of the build rows. */
    public record Values(FlatVector column, DataType type) {}

    /**
     * @param heads for each build row, the head of its chain, or {@link JoinIndex#END} if it is in none
     * @param columns one or two
     * @param secondHasUpperLimit which kind of limit searches will set on the second column
     */
    public RangeIndex(int[] heads, List<Values> columns, boolean secondHasUpperLimit, MemoryReservation memory) {
        this.rows = comparableRows(heads, columns, memory);
        this.codings = columns.stream()
                .map(each -> new OrderCodes(each.column(), each.type(), rows))
                .toList();
        this.codes = memory.longs(rows.length);
        this.starts = memory.ints(heads.length);
        this.ends = memory.ints(heads.length);
        this.flip = secondHasUpperLimit ? -1 : 0;
        sort(heads, columns.get(FIRST).column(), memory);
        this.maxima = columns.size() > SECOND ? tree(columns.get(SECOND).column(), memory) : new long[0];
    }

    private static int[] comparableRows(int[] heads, List<Values> columns, MemoryReservation memory) {
        FlatVector first = columns.getFirst().column();
        FlatVector last = columns.getLast().column();
        memory.reserve(memory.footprint((long) heads.length * Integer.BYTES));
        return IntStream.range(0, heads.length)
                .filter(row -> heads[row] != JoinIndex.END && !first.isNull(row) && !last.isNull(row))
                .toArray();
    }

    private void sort(int[] heads, FlatVector first, MemoryReservation memory) {
        try (MemoryReservation scratch = memory.child()) {
            var chains = new FixedVector(heads.length, scratch);
            var unsorted = new FixedVector(heads.length, scratch);
            for (int row : rows) {
                chains.values()[row] = heads[row];
                unsorted.values()[row] = codings.get(FIRST).of(first, row);
            }
            var keys = new RowBuffer(new FlatVector[] {chains, unsorted}, heads.length);
            RowSorter.sort(keys, BY_CHAIN_AND_CODE, rows, scratch);
            for (int position = 0; position < rows.length; position++) {
                int head = heads[rows[position]];
                codes[position] = unsorted.values()[rows[position]];
                starts[head] = ends[head] == 0 ? position : starts[head];
                ends[head] = position + 1;
            }
        }
    }

    private long[] tree(FlatVector second, MemoryReservation memory) {
        int leaves = Math.max(1, 2 * Integer.highestOneBit(rows.length));
        long[] tree = memory.longs(Math.multiplyExact(2, leaves));
        Arrays.fill(tree, Long.MIN_VALUE);
        for (int position = 0; position < rows.length; position++) {
            tree[leaves + position] = codings.get(SECOND).of(second, rows[position]) ^ flip;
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

    /** The first position from {@code from} to {@code to} whose code is above {@code code}, or {@code to}. */
    private int firstAbove(long code, int from, int to) {
        int base = from;
        int length = to - from;
        for (; length > 1; length -= length >>> 1) {
            base += codes[base + (length >>> 1) - 1] <= code ? length >>> 1 : 0;
        }
        return length == 1 && codes[base] <= code ? base + 1 : base;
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

        public Search(MemoryReservation memory) {
            this.from = memory.ints(Batch.CAPACITY);
            this.to = memory.ints(Batch.CAPACITY);
            this.leastSecond = memory.longs(Batch.CAPACITY);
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

        /** Keeps for each probe row the build rows where {@code column comparison limit} may hold, an order comparison. */
        public void limit(int column, Comparison comparison, Vector limits, Selection probeRows) {
            OrderCodes coding = codings.get(column);
            boolean upper = comparison.holds(-1);
            int inward = comparison.holds(0) ? 0 : upper ? -1 : 1;
            FlatVector values = limits.base();
            int[] ids = limits.ids();
            for (int i = 0; i < probeRows.count(); i++) {
                int row = probeRows.rows()[i];
                if (values.isNull(ids[row])) {
                    to[row] = from[row];
                } else {
                    long code = coding.of(values, ids[row]);
                    limit(row, column, upper, coding.isExact(code) ? code + inward : code);
                }
            }
        }

        private void limit(int row, int column, boolean upper, long inclusive) {
            if (column == SECOND) {
                leastSecond[row] = Math.max(leastSecond[row], inclusive ^ flip);
            } else if (upper) {
                to[row] = firstAbove(inclusive, from[row], to[row]);
            } else if (inclusive != Long.MIN_VALUE) {
                from[row] = firstAbove(inclusive - 1, from[row], to[row]);
            }
        }

        /** A probe row's first position, or {@link JoinIndex#END}. */
        public int first(int row) {
            return next(row, to[row]);
        }

        /** Goes backwards, because of the intervals that begin before a point, the last ones are the likeliest to hold it. */
        public int next(int row, int position) {
            int next = position - 1;
            if (maxima.length > 0 && next >= from[row]) {
                next = lastReaching(leastSecond[row], next);
            }
            return next >= from[row] ? next : JoinIndex.END;
        }
    }
}
