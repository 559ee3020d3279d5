package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The sums and row counts of one batch that falls into few groups.
 *
 * <p>With few groups, neighbouring rows update the same word, and each waits for the store before it. Here every group
 * has four words, which the rows take in turn. A word holds a sum above a row count, so that one addition keeps both:
 * after 5 and -2 it is {@code (3 << COUNT_BITS) + 2}. No row checks for overflow. The batch is refused instead, once it
 * has been read, if any value was large enough to cause one.
 */
final class StripedSums {
    private static final int MAX_GROUPS = 64;
    private static final int STRIPE_BITS = 2;
    private static final int STRIPES = 1 << STRIPE_BITS;
    private static final int STRIPE_MASK = STRIPES - 1;

    /** Clearing and reading the words must cost little beside the rows. */
    private static final int MIN_ROWS_PER_GROUP = 4 * STRIPES;

    private static final int ROWS_PER_STRIPE_BITS = Integer.numberOfTrailingZeros(Batch.CAPACITY / STRIPES);
    private static final int COUNT_BITS = ROWS_PER_STRIPE_BITS + 1;
    private static final long COUNT_MASK = (1L << COUNT_BITS) - 1;

    /** The widest signed values whose sum over a full stripe fits above the count. */
    private static final int VALUE_BITS = Long.SIZE - COUNT_BITS - ROWS_PER_STRIPE_BITS;

    private static final long VALUE_BIAS = 1L << (VALUE_BITS - 1);

    private static final int MIN_ROWS_PER_GAP = 32;
    private static final int SPARE_WORD = MAX_GROUPS * STRIPES;
    private static final int[] STRIPE_OF_ROW =
            IntStream.range(0, Batch.CAPACITY).map(row -> row & STRIPE_MASK).toArray();

    private final MemoryReservation memory;
    private final long[] words;
    private int[] wordOfRow = {};

    StripedSums(MemoryReservation memory) {
        this.memory = memory;
        words = memory.longs(SPARE_WORD + 1);
    }

    static boolean suit(int groupCount, Selection rows) {
        return groupCount <= MAX_GROUPS && !rows.isEmpty() && rows.count() >= groupCount * MIN_ROWS_PER_GROUP;
    }

    /** Replaces the contents with the row counts of a batch. */
    void count(int[] groups, int groupCount, Selection rows) {
        Arrays.fill(words, 0, groupCount * STRIPES, 0);
        countRows(words, groups, rows.rows(), rows.count());
    }

    /** Replaces the contents with those of a narrow batch, unless its values are too large. */
    boolean trySum(int[] groups, int groupCount, Vector input, Selection rows) {
        Arrays.fill(words, 0, groupCount * STRIPES, 0);
        long[] values = ((FixedVector) input.base()).values();
        if (!(input instanceof FlatVector)) {
            return fit(sumIndirect(words, groups, values, input.ids(), rows.rows(), rows.count()));
        }
        // The values of rejected rows are garbage, so a failure here decides nothing.
        if (rows.end() - rows.count() <= rows.count() / MIN_ROWS_PER_GAP && fit(biasedBits(values, rows.end()))) {
            sumAll(groups, values, rows);
            return true;
        }
        return fit(sumSparse(words, groups, values, rows.rows(), rows.count()));
    }

    private static boolean fit(long biasedBits) {
        return biasedBits >>> VALUE_BITS == 0;
    }

    /** Sums every position, and the few rejected ones into a spare word. All but the last loop are vectorized. */
    private void sumAll(int[] groups, long[] values, Selection rows) {
        wordOfRow = memory.grow(wordOfRow, Batch.CAPACITY);
        findWords(groups, wordOfRow, rows.end());
        Arrays.fill(wordOfRow, 0, rows.rows()[0], SPARE_WORD);
        spareGaps(rows.rows(), 0, rows.count() - 1);
        addToWords(words, wordOfRow, values, rows.end());
    }

    /** Finds the rejected rows between two entries of a selection by bisection. */
    private void spareGaps(int[] rows, int first, int last) {
        if (rows[last] - rows[first] == last - first) {
            return;
        }
        if (last == first + 1) {
            Arrays.fill(wordOfRow, rows[first] + 1, rows[last], SPARE_WORD);
        } else {
            int middle = (first + last) >>> 1;
            spareGaps(rows, first, middle);
            spareGaps(rows, middle, last);
        }
    }

    long rowsOf(int group) {
        long rows = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            rows += words[wordOf(group, stripe)] & COUNT_MASK;
        }
        return rows;
    }

    long sumOf(int group) {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            sum += words[wordOf(group, stripe)] >> COUNT_BITS;
        }
        return sum;
    }

    private static int wordOf(int group, int turn) {
        return (group << STRIPE_BITS) + (turn & STRIPE_MASK);
    }

    private static void countRows(long[] words, int[] groups, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            words[wordOf(groups[rows[i]], i)]++;
        }
    }

    private static long biasedBits(long[] values, int end) {
        long bits = 0;
        for (int row = 0; row < end; row++) {
            bits |= values[row] + VALUE_BIAS;
        }
        return bits;
    }

    private static void findWords(int[] groups, int[] wordOfRow, int end) {
        for (int row = 0; row < end; row++) {
            wordOfRow[row] = (groups[row] << STRIPE_BITS) + STRIPE_OF_ROW[row];
        }
    }

    private static void addToWords(long[] words, int[] wordOfRow, long[] values, int end) {
        for (int row = 0; row < end; row++) {
            words[wordOfRow[row]] += (values[row] << COUNT_BITS) + 1;
        }
    }

    private static long sumSparse(long[] words, int[] groups, long[] values, int[] rows, int count) {
        long biasedBits = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long value = values[row];
            biasedBits |= value + VALUE_BIAS;
            words[wordOf(groups[row], i)] += (value << COUNT_BITS) + 1;
        }
        return biasedBits;
    }

    private static long sumIndirect(long[] words, int[] groups, long[] values, int[] ids, int[] rows, int count) {
        long biasedBits = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long value = values[ids[row]];
            biasedBits |= value + VALUE_BIAS;
            words[wordOf(groups[row], i)] += (value << COUNT_BITS) + 1;
        }
        return biasedBits;
    }
}
