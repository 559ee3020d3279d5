package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A set of narrow integers from a known range, one bit each. */
public final class KeyBitmap {
    /** A bitmap this long stays in cache, however few its keys. */
    private static final long CHEAP_BITS = 1 << 23;

    private static final int BITS_PER_KEY = 512;
    private static final long MAX_BITS = 1L << 31;

    private final long min;
    private final long span;
    private final long[] words;

    private KeyBitmap(long min, long span, MemoryReservation memory) {
        this.min = min;
        this.span = span;
        // One more word, never set, is where values outside the range land.
        this.words = memory.longs((int) (span >>> 6) + 2);
    }

    /** The set of the first {@code count} keys but NULL, or null if they are not integers that lie close enough. */
    public static @Nullable KeyBitmap of(FlatVector column, DataType type, int count, MemoryReservation memory) {
        if (!(column instanceof FixedVector keys) || !type.comparesAsInteger() || keys.isWide()) {
            return null;
        }
        long[] values = keys.values();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            if (!keys.isNull(i)) {
                min = Math.min(min, values[i]);
                max = Math.max(max, values[i]);
            }
        }
        // An eighth of the memory that is left, at most.
        long limit = Math.min(
                Math.clamp((long) count * BITS_PER_KEY, Math.min(CHEAP_BITS, memory.budgetLimit() / 16), MAX_BITS),
                memory.budgetLeft());
        if (min > max || Long.compareUnsigned(max - min, limit) >= 0) {
            return null;
        }
        var bitmap = new KeyBitmap(min, max - min + 1, memory);
        for (int i = 0; i < count; i++) {
            if (!keys.isNull(i)) {
                long offset = values[i] - min;
                bitmap.words[(int) (offset >>> 6)] |= 1L << offset;
            }
        }
        return bitmap;
    }

    public long min() {
        return min;
    }

    public long max() {
        return min + span - 1;
    }

    long[] words() {
        return words;
    }

    /** Whether it has a key from {@code low} to {@code high}, inclusive. */
    public boolean containsAny(long low, long high) {
        if (high < min || low > max()) {
            return false;
        }
        long from = Math.max(low, min) - min;
        long to = Math.min(high, max()) - min;
        int last = (int) (to >>> 6);
        long mask = -1L << from;
        for (int word = (int) (from >>> 6); word < last; word++, mask = -1L) {
            if ((words[word] & mask) != 0) {
                return true;
            }
        }
        return (words[last] & mask & (-1L >>> ~to)) != 0;
    }

    /** Writes to {@code kept} those of {@code rows}, none of them NULL, whose value it has. They may be one object. */
    public void select(Vector vector, Selection rows, Selection kept) {
        FixedVector base = (FixedVector) vector.base();
        boolean dense = vector instanceof FlatVector && rows.isDense();
        int count = select(base.values(), vector.ids(), rows.rows(), rows.count(), dense, kept.rows());
        kept.setCount(base.isWide() ? dropWide(base, vector.ids(), kept.rows(), count) : count);
    }

    /** Tests 64 rows before it keeps any: a store whose address awaits a cache miss holds up the loads after it. */
    private int select(long[] values, int[] ids, int[] rows, int count, boolean dense, int[] kept) {
        int keptCount = 0;
        for (int from = 0; from < count; from += Long.SIZE) {
            int to = Math.min(from + Long.SIZE, count);
            long present = dense ? testDense(values, from, to) : test(values, ids, rows, from, to);
            if (present == -1L) {
                System.arraycopy(rows, from, kept, keptCount, Long.SIZE);
                keptCount += Long.SIZE;
                continue;
            }
            for (; present != 0; present &= present - 1) {
                kept[keptCount++] = rows[from + Long.numberOfTrailingZeros(present)];
            }
        }
        return keptCount;
    }

    /** Bit {@code i - from} tells whether it has the value of {@code rows[i]}. {@code from} is a multiple of 64. */
    private long test(long[] values, int[] ids, int[] rows, int from, int to) {
        long present = 0;
        for (int i = from; i < to; i++) {
            present |= bit(values[ids[rows[i]]]) << i;
        }
        return present;
    }

    private long testDense(long[] values, int from, int to) {
        long present = 0;
        for (int row = from; row < to; row++) {
            present |= bit(values[row]) << row;
        }
        return present;
    }

    private long bit(long value) {
        long offset = value - min;
        return (words[(int) Math.min(offset >>> 6, words.length - 1)] >>> offset) & 1;
    }

    private static int dropWide(FixedVector base, int[] ids, int[] rows, int count) {
        int keptCount = 0;
        for (int i = 0; i < count; i++) {
            int id = ids[rows[i]];
            rows[keptCount] = rows[i];
            keptCount += base.high(id) == base.values()[id] >> 63 ? 1 : 0;
        }
        return keptCount;
    }
}
