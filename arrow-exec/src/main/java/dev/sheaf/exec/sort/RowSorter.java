package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A stable sort of row numbers that never compares rows. They are sorted by the first of their {@link SortWords}, each
 * run of ties by the next, and so on.
 */
public final class RowSorter {
    /** Two copies of each row's word, and a spare row number. */
    public static final int BYTES_PER_ROW = 2 * Long.BYTES + Integer.BYTES;

    private final SortWords[] keys;
    private final int[] rows;
    private final long[] words;
    private final RadixSorter radix;
    private final Deque<Run> unsorted = new ArrayDeque<>();

    /** Positions {@code from} to {@code to - 1}, which tie on everything before word {@code depth} of {@code key}. */
    private record Run(int from, int to, int key, int depth) {}

    private RowSorter(RowBuffer buffer, List<SortColumn> keys, int[] rows, int leastWanted, MemoryReservation scratch) {
        this.keys = keys.stream()
                .map(key -> SortWords.of(buffer, key, rows, scratch))
                .toArray(SortWords[]::new);
        this.rows = rows;
        this.words = new long[rows.length];
        this.radix = new RadixSorter(words, rows, leastWanted);
    }

    /** Reorders {@code rows}, which are rows of {@code buffer}. */
    public static void sort(RowBuffer buffer, List<SortColumn> keys, int[] rows, MemoryReservation memory) {
        run(buffer, keys, rows, 0, memory);
    }

    /** All rows of {@code buffer}, in order. The array is not charged, being less than what the sort has just given back. */
    public static int[] sorted(RowBuffer buffer, List<SortColumn> keys, MemoryReservation memory) {
        return around(0, buffer, keys, memory);
    }

    /**
     * As {@link #sorted}, but only the rows from {@code firstSplitter} on are sure to be in their places. Each other row is
     * between the right two of those, and rows that tie keep their order.
     */
    public static int[] around(int firstSplitter, RowBuffer buffer, List<SortColumn> keys, MemoryReservation memory) {
        int[] rows = unsorted(buffer);
        run(buffer, keys, rows, firstSplitter, memory);
        return rows;
    }

    /** All rows of {@code buffer}, as they stand. */
    public static int[] unsorted(RowBuffer buffer) {
        var rows = new int[buffer.size()];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = row;
        }
        return rows;
    }

    private static void run(
            RowBuffer buffer, List<SortColumn> keys, int[] rows, int leastWanted, MemoryReservation memory) {
        if (keys.isEmpty()) {
            return;
        }
        long bytes = memory.footprint((long) rows.length * Integer.BYTES)
                + 2 * memory.footprint((long) rows.length * Long.BYTES);
        try (MemoryReservation scratch = memory.sibling()) {
            scratch.reserve(bytes);
            var sorter = new RowSorter(buffer, keys, rows, leastWanted, scratch);
            sorter.beginKey(0, rows.length, 0);
            while (!sorter.unsorted.isEmpty()) {
                sorter.refine(sorter.unsorted.pop());
            }
        }
    }

    private void beginKey(int from, int to, int key) {
        if (key < keys.length && radix.isWanted(from, to)) {
            unsorted.push(new Run(from, to, key, keys[key].firstDepth()));
        }
    }

    private void refine(Run run) {
        SortWords key = keys[run.key()];
        for (int from = run.from(), to; from < run.to(); from = to) {
            to = radix.endOfStretch(from, run.to());
            key.read(run.depth(), rows, from, to, words);
        }
        radix.sort(run.from(), run.to());
        for (int from = startOfTies(words, run.from(), run.to()); from < run.to(); ) {
            int to = endOfTies(words, from, run.to());
            if (!key.hasWordAfter(rows[from], run.depth())) {
                beginKey(from, to, run.key() + 1);
            } else if (radix.isWanted(from, to)) {
                unsorted.push(new Run(from, to, run.key(), run.depth() + 1));
            }
            from = startOfTies(words, to, run.to());
        }
    }

    /** The first position whose word equals the next, or else {@code to}. */
    private static int startOfTies(long[] words, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (words[i] == words[i - 1]) {
                return i - 1;
            }
        }
        return to;
    }

    private static int endOfTies(long[] words, int from, int to) {
        int end = from + 2;
        while (end < to && words[end] == words[from]) {
            end++;
        }
        return end;
    }
}
