package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * A stable sort of row numbers that never compares rows.
 *
 * <p>Each key is read as a series of 64-bit words whose unsigned order is the key's: one word for NULL or not, then
 * one or two for a fixed-width value, or one for every seven bytes of a string. The rows are sorted by the first word,
 * each run of ties by the next, and so on.
 */
public final class RowSorter {
    /** Two copies of each row's word, and a spare row number. */
    public static final int BYTES_PER_ROW = 2 * Long.BYTES + Integer.BYTES;

    private static final int INSERTION_LIMIT = 48;
    private static final int STRING_BYTES_PER_WORD = 7;
    private static final int NULL_WORD = -1;
    private static final int ROWS_PER_CHECKPOINT = 1 << 16;

    private final RowBuffer buffer;
    private final List<SortColumn> keys;
    private final int[] rows;
    private final int[] spareRows;
    private final long[] words;
    private final long[] spareWords;
    private final int[] offsets = new int[256];
    private final Deque<Run> unsorted = new ArrayDeque<>();
    private int rowsSinceCheckpoint;

    /** Positions {@code from} to {@code to - 1}, which tie on everything before word {@code depth} of {@code key}. */
    private record Run(int from, int to, int key, int depth) {}

    private RowSorter(RowBuffer buffer, List<SortColumn> keys, int[] rows) {
        this.buffer = buffer;
        this.keys = keys;
        this.rows = rows;
        this.spareRows = new int[rows.length];
        this.words = new long[rows.length];
        this.spareWords = new long[rows.length];
    }

    /** Reorders {@code rows}, which are rows of {@code buffer}. */
    public static void sort(RowBuffer buffer, List<SortColumn> keys, int[] rows, MemoryReservation memory) {
        long bytes = memory.footprint((long) rows.length * Integer.BYTES)
                + 2 * memory.footprint((long) rows.length * Long.BYTES);
        memory.reserve(bytes);
        var sorter = new RowSorter(buffer, keys, rows);
        sorter.beginKey(0, rows.length, 0);
        while (!sorter.unsorted.isEmpty()) {
            sorter.refine(sorter.unsorted.pop());
        }
        memory.release(bytes);
    }

    private void beginKey(int from, int to, int key) {
        if (to - from > 1 && key < keys.size()) {
            unsorted.push(
                    new Run(from, to, key, buffer.column(keys.get(key).index()).mayHaveNulls() ? NULL_WORD : 0));
        }
    }

    private void refine(Run run) {
        SortColumn key = keys.get(run.key());
        FlatVector column = buffer.column(key.index());
        long flip = (run.depth() == NULL_WORD ? key.nullsFirst() : key.descending()) ? -1 : 0;
        for (int i = run.from(); i < run.to(); ) {
            for (int end = endOfStretch(i, run.to()); i < end; i++) {
                words[i] = word(column, key.type(), rows[i], run.depth()) ^ flip;
            }
        }
        if (run.to() - run.from() <= INSERTION_LIMIT) {
            insertionSort(run.from(), run.to());
        } else {
            radixSort(run.from(), run.to());
        }
        for (int from = run.from(), to = from + 1; from < run.to(); from = to++) {
            while (to < run.to() && words[to] == words[from]) {
                to++;
            }
            if (to - from > 1 && hasWordAfter(column, key.type(), rows[from], run.depth())) {
                unsorted.push(new Run(from, to, run.key(), run.depth() + 1));
            } else {
                beginKey(from, to, run.key() + 1);
            }
        }
    }

    private static long word(FlatVector column, DataType type, int row, int depth) {
        if (depth == NULL_WORD) {
            return column.isNull(row) ? 1 : 0;
        }
        if (column instanceof FixedVector fixed) {
            if (depth == 1) {
                return FixedKeys.low(fixed, row, type);
            }
            return (hasTwoWords(fixed, type) ? FixedKeys.high(fixed, row, type) : FixedKeys.low(fixed, row, type))
                    ^ Long.MIN_VALUE;
        }
        return stringWord((BytesVector) column, row, depth * STRING_BYTES_PER_WORD);
    }

    /** Seven bytes, padded with zeros, then how many are left, up to eight: so a prefix sorts first. */
    private static long stringWord(BytesVector column, int row, int skipped) {
        int start = column.starts()[row] + skipped;
        int left = column.lengths()[row] - skipped;
        long word = Math.min(left, STRING_BYTES_PER_WORD + 1);
        for (int i = 0; i < Math.min(left, STRING_BYTES_PER_WORD); i++) {
            word |= (column.data()[start + i] & 0xFFL) << ((STRING_BYTES_PER_WORD - i) * Byte.SIZE);
        }
        return word;
    }

    private static boolean hasTwoWords(FixedVector column, DataType type) {
        return column.isWide() || type.kind() == TypeKind.INTERVAL;
    }

    private static boolean hasWordAfter(FlatVector column, DataType type, int row, int depth) {
        if (depth == NULL_WORD) {
            return !column.isNull(row);
        }
        return switch (column) {
            case FixedVector fixed -> depth == 0 && hasTwoWords(fixed, type);
            case BytesVector bytes -> bytes.lengths()[row] > (depth + 1L) * STRING_BYTES_PER_WORD;
        };
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int row = rows[i];
            int at = i;
            for (; at > from && Long.compareUnsigned(words[at - 1], word) > 0; at--) {
                words[at] = words[at - 1];
                rows[at] = rows[at - 1];
            }
            words[at] = word;
            rows[at] = row;
        }
    }

    /** Least significant byte first, passing over the bytes that all words share. */
    private void radixSort(int from, int to) {
        long varying = 0;
        for (int i = from; i < to; i++) {
            varying |= words[i] ^ words[from];
        }
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if (((varying >>> shift) & 0xFF) != 0) {
                distribute(from, to, shift);
            }
        }
    }

    private void distribute(int from, int to, int shift) {
        Arrays.fill(offsets, 0);
        for (int i = from; i < to; i++) {
            offsets[(int) (words[i] >>> shift) & 0xFF]++;
        }
        for (int digit = 0, offset = from; digit < offsets.length; digit++) {
            int count = offsets[digit];
            offsets[digit] = offset;
            offset += count;
        }
        for (int i = from; i < to; ) {
            for (int end = endOfStretch(i, to); i < end; i++) {
                int at = offsets[(int) (words[i] >>> shift) & 0xFF]++;
                spareWords[at] = words[i];
                spareRows[at] = rows[i];
            }
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
    }

    /** How far a loop may go from {@code from} before it asks again. Checkpoints are passed here, and so outside the loops. */
    private int endOfStretch(int from, int to) {
        int length = Math.min(to - from, ROWS_PER_CHECKPOINT);
        rowsSinceCheckpoint += length;
        if (rowsSinceCheckpoint >= ROWS_PER_CHECKPOINT) {
            rowsSinceCheckpoint = 0;
            Checkpoint.pass();
        }
        return from + length;
    }
}
