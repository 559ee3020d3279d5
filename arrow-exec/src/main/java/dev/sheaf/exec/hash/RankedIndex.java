package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;

/**
 * A perfect hash for one integer key. A bitmap says which keys are present, and the number of set bits below a key is
 * its place in {@code heads}. A miss costs one bit test, and 150,000 keys spread over six million take 1.7 MB.
 */
final class RankedIndex extends JoinIndex {
    private final FixedVector keys;
    private final KeyBitmap bitmap;
    private final long[] words;
    private final long min;
    private final int[] bitsBeforeWord;
    private final int[] heads;
    private final int parts;

    RankedIndex(FixedVector keys, int rows, KeyBitmap bitmap, int parts, MemoryReservation memory) {
        super(memory.ints(rows));
        this.keys = keys;
        this.bitmap = bitmap;
        this.words = bitmap.words();
        this.min = bitmap.min();
        this.parts = parts;
        this.bitsBeforeWord = memory.ints(words.length);
        int distinct = 0;
        for (int word = 0; word < words.length; word++) {
            bitsBeforeWord[word] = distinct;
            distinct += Long.bitCount(words[word]);
        }
        this.heads = memory.ints(distinct);
        Arrays.fill(heads, END);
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
        long[] values = keys.values();
        int allSuccessors = END;
        for (int row = next.length - 1; row >= 0; row--) {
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
            bitmap.select(probe[0], hits.withoutNulls(rows, probe[0]), hits);
            findHeads(((FixedVector) probe[0].base()).values(), probe[0].ids(), hits, found);
        };
    }

    private void findHeads(long[] values, int[] ids, Selection hits, int[] found) {
        int[] rows = hits.rows();
        for (int i = 0; i < hits.count(); i++) {
            int row = rows[i];
            found[row] = heads[rank(values[ids[row]] - min)];
        }
    }
}
