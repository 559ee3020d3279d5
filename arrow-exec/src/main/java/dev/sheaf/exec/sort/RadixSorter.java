package dev.sheaf.exec.sort;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;

/**
 * Stably sorts words, and row numbers with them, by their most significant digit first. A digit is cut from the word's
 * distance to the least word, and has about as many values as there are words, so that most words take two passes
 * whatever their width. What is then left unsorted is short enough for insertion.
 */
final class RadixSorter {
    private static final int INSERTION_LIMIT = 24;

    /** The places that one pass writes to should stay in the processor's cache. */
    private static final int MAX_DIGIT_BITS = 11;

    private static final int ROWS_PER_CHECKPOINT = 1 << 16;

    private final long[] words;
    private final int[] rows;
    private final long[] spareWords;
    private final int[] spareRows;
    private final int leastWanted;

    /** For each level of the recursion, where each digit's words end. */
    private final int[][] endsByLevel = new int[Long.SIZE][];

    private int rowsSinceCheckpoint;

    /** It may leave unsorted what {@link #isWanted} denies. */
    RadixSorter(long[] words, int[] rows, int leastWanted) {
        this.words = words;
        this.rows = rows;
        this.spareWords = new long[rows.length];
        this.spareRows = new int[rows.length];
        this.leastWanted = leastWanted;
    }

    /** Whether positions that are still in their first order are worth sorting: the last has a wanted row. */
    boolean isWanted(int from, int to) {
        return to - from > 1 && rows[to - 1] >= leastWanted;
    }

    void sort(int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(words, rows, from, to);
        } else {
            sort(from, to, 0);
        }
    }

    private void sort(int from, int to, int level) {
        if (isSorted(words, from, to)) {
            return;
        }
        long least = least(words, from, to);
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest(words, from, to) - least);
        int digitBits = Math.min(Math.min(bits, MAX_DIGIT_BITS), bitsOf(to - from));
        if (endsByLevel[level] == null) {
            endsByLevel[level] = new int[1 << Math.min(MAX_DIGIT_BITS, bitsOf(rows.length))];
        }
        distribute(from, to, least, bits - digitBits, endsByLevel[level], 1 << digitBits);
        if (bits > digitBits) {
            sortWithinDigits(from, 1 << digitBits, level);
        }
    }

    private static int bitsOf(int number) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(number);
    }

    private void distribute(int from, int to, long least, int shift, int[] offsets, int digits) {
        Arrays.fill(offsets, 0, digits, 0);
        count(words, from, to, least, shift, offsets);
        accumulate(offsets, digits, from);
        for (int start = from, end; start < to; start = end) {
            end = endOfStretch(start, to);
            scatter(start, end, least, shift, offsets);
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
    }

    /** Neighbouring digits with few words share one insertion sort, in which no word leaves its digit. */
    private void sortWithinDigits(int from, int digits, int level) {
        int[] ends = endsByLevel[level];
        int pending = from;
        int start = from;
        for (int digit = 0; digit < digits; digit++) {
            int end = ends[digit];
            if (end - start > INSERTION_LIMIT || (leastWanted > 0 && !isWanted(start, end))) {
                insertionSort(words, rows, pending, start);
                pending = end;
                if (isWanted(start, end)) {
                    sort(start, end, level + 1);
                }
            }
            start = end;
        }
        insertionSort(words, rows, pending, start);
    }

    private static boolean isSorted(long[] words, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (words[i] < words[i - 1]) {
                return false;
            }
        }
        return true;
    }

    private static long least(long[] words, int from, int to) {
        long least = Long.MAX_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, words[i]);
        }
        return least;
    }

    private static long greatest(long[] words, int from, int to) {
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            greatest = Math.max(greatest, words[i]);
        }
        return greatest;
    }

    private static void count(long[] words, int from, int to, long least, int shift, int[] counts) {
        for (int i = from; i < to; i++) {
            counts[(int) ((words[i] - least) >>> shift)]++;
        }
    }

    /** Replaces each count with the position of its first word. */
    private static void accumulate(int[] counts, int digits, int first) {
        for (int digit = 0, offset = first; digit < digits; digit++) {
            int count = counts[digit];
            counts[digit] = offset;
            offset += count;
        }
    }

    private void scatter(int from, int to, long least, int shift, int[] offsets) {
        for (int i = from; i < to; i++) {
            int at = offsets[(int) ((words[i] - least) >>> shift)]++;
            spareWords[at] = words[i];
            spareRows[at] = rows[i];
        }
    }

    private static void insertionSort(long[] words, int[] rows, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int row = rows[i];
            int at = i;
            for (; at > from && words[at - 1] > word; at--) {
                words[at] = words[at - 1];
                rows[at] = rows[at - 1];
            }
            words[at] = word;
            rows[at] = row;
        }
    }

    /** How far a loop may go from {@code from} before it asks again. Checkpoints are passed here, and so outside the loops. */
    int endOfStretch(int from, int to) {
        int length = Math.min(to - from, ROWS_PER_CHECKPOINT);
        rowsSinceCheckpoint += length;
        if (rowsSinceCheckpoint >= ROWS_PER_CHECKPOINT) {
            rowsSinceCheckpoint = 0;
            Checkpoint.pass();
        }
        return from + length;
    }
}
