package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;

/**
 * A perfect hash for one integer key. A bitmap says which keys are present, and the number of set bits below a key is
 * its place in {@code heads}. A miss costs one bit test, and 150,000 keys spread over six million take 1.7 MB.
 *
 * <p>If the rows have distinct keys in ascending order, as a table's own key often does, a key's rank is its row and there
 * are neither heads nor chains. If those keys have no gaps either, the rank is the distance from the least.
 */
final class RankedIndex extends JoinIndex {
    private final FixedVector keys;
    private final KeyBitmap bitmap;
    private final long[] words;
    private final long min;
    private final int[] bitsBeforeWord;
    private final int[] heads;
    private final int parts;
    private final boolean ranksAreRows;
    private final boolean hasGaps;

    RankedIndex(FixedVector keys, int rows, KeyBitmap bitmap, int parts, MemoryReservation memory) {
        super(memory.ints(ascend(keys, rows) ? 0 : rows));
        this.keys = keys;
        this.bitmap = bitmap;
        this.words = bitmap.words();
        this.min = bitmap.min();
        this.ranksAreRows = next.length == 0;
        this.parts = ranksAreRows ? 1 : parts;
        this.bitsBeforeWord = memory.ints(words.length);
        int distinct = countBits(words, bitsBeforeWord);
        this.hasGaps = distinct <= bitmap.max() - min;
        this.heads = memory.ints(ranksAreRows ? 0 : distinct);
        Arrays.fill(heads, END);
    }

    private static boolean ascend(FixedVector keys, int rows) {
        long[] values = keys.values();
        int row = 1;
        while (row < rows && values[row - 1] < values[row]) {
            row++;
        }
        return row >= rows && !keys.mayHaveNulls();
    }

    private static int countBits(long[] words, int[] bitsBeforeWord) {
        int count = 0;
        for (int word = 0; word < words.length; word++) {
            bitsBeforeWord[word] = count;
            count += Long.bitCount(words[word]);
        }
        return count;
    }

    private int rank(long offset) {
        int word = (int) (offset >>> 6);
        return bitsBeforeWord[word] + Long.bitCount(words[word] & ((1L << offset) - 1));
    }

    @Override
    public int parts() {
        return parts;
    }

    /** A part is a range of keys. Going backwards leaves each chain in row order. */
    @Override
    public void fill(int part) {
        long span = bitmap.max() - min + 1;
        long from = span * part / parts;
        long to = span * (part + 1) / parts;
        // Many short calls get the loop compiled sooner than one long one.
        for (int end = next.length; end > 0; end -= Batch.CAPACITY) {
            link(Math.max(end - Batch.CAPACITY, 0), end, from, to);
        }
    }

    private void link(int firstRow, int endRow, long from, long to) {
        long[] values = keys.values();
        int allSuccessors = END;
        for (int row = endRow - 1; row >= firstRow; row--) {
            long offset = values[row] - min;
            if (offset >= from && offset < to && !keys.isNull(row)) {
                int rank = rank(offset);
                next[row] = heads[rank];
                allSuccessors &= heads[rank];
                heads[rank] = row;
            }
        }
        if (allSuccessors != END) {
            hasDuplicates = true;
        }
    }

    @Override
    public KeyBitmap bitmap() {
        return bitmap;
    }

    @Override
    public Lookup newLookup() {
        return (probe, rows, found, hits) -> {
            Selection present = hits.withoutNulls(rows, probe[0]);
            FixedVector base = (FixedVector) probe[0].base();
            int[] ids = probe[0].ids();
            if (!hasGaps && !base.isWide() && findOffsets(base.values(), ids, present.rows(), present.count(), found)) {
                hits.set(present);
            } else {
                bitmap.select(probe[0], present, hits);
                findRanks(base.values(), ids, hits.rows(), hits.count(), found);
            }
            if (!ranksAreRows) {
                findHeads(hits.rows(), hits.count(), found);
            }
        };
    }

    private void findRanks(long[] values, int[] ids, int[] rows, int count, int[] found) {
        for (int i = 0; i < count; i++) {
            found[rows[i]] = rank(values[ids[rows[i]]] - min);
        }
    }

    /** Returns whether all the keys are present, as foreign keys usually are. */
    private boolean findOffsets(long[] values, int[] ids, int[] rows, int count, int[] found) {
        long last = bitmap.max() - min;
        long signs = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[ids[rows[i]]] - min;
            signs |= offset | (last - offset);
            found[rows[i]] = (int) offset;
        }
        return signs >= 0;
    }

    /** A pass of its own, because the shorter a loop, the more of its cache misses overlap. */
    private void findHeads(int[] rows, int count, int[] found) {
        for (int i = 0; i < count; i++) {
            found[rows[i]] = heads[found[rows[i]]];
        }
    }
}
