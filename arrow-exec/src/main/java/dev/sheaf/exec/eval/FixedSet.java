package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches the fixed-width values that are in a list, or those that are not. A list of close values is a bitmap, which
 * needs no branch. Any other, and any wide operand, goes through an open-addressed table.
 */
final class FixedSet implements Matcher {
    private static final int MAX_BITMAP_BITS = 1 << 16;
    private static final int SLOTS_PER_KEY = 4;
    private static final int MIN_SLOTS = 64;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private final int negation;
    private final int shift;
    private final boolean[] occupied;
    private final long[] highs;
    private final long[] lows;
    private final long least;
    private final long @Nullable [] bitmap;

    FixedSet(List<Scalar> keys, boolean member, MemoryReservation memory) {
        negation = member ? 0 : 1;
        int slots = Math.max(MIN_SLOTS, 2 * Integer.highestOneBit(keys.size() * SLOTS_PER_KEY));
        shift = Long.numberOfLeadingZeros(slots - 1L);
        occupied = memory.booleans(slots);
        highs = memory.longs(slots);
        lows = memory.longs(slots);
        for (Scalar key : keys) {
            int slot = slotOf(key.high(), key.low());
            occupied[slot] = true;
            highs[slot] = key.high();
            lows[slot] = key.low();
        }
        long[] narrow = keys.stream().filter(Scalar::isNarrow).mapToLong(Scalar::low).toArray();
        least = Arrays.stream(narrow).min().orElse(0);
        long span = Arrays.stream(narrow).max().orElse(0) - least;
        bitmap = span >= 0 && span < MAX_BITMAP_BITS ? bitmapOf(narrow, least, (int) span, memory) : null;
    }

    private static long[] bitmapOf(long[] keys, long least, int span, MemoryReservation memory) {
        long[] words = memory.longs(span / Long.SIZE + 1);
        for (long key : keys) {
            words[(int) (key - least) / Long.SIZE] |= 1L << (key - least);
        }
        return words;
    }

    /** The slot that holds a key, or the free one where it belongs. */
    private int slotOf(long high, long low) {
        int slot = (int) (((low + high * GOLDEN_RATIO) * GOLDEN_RATIO) >>> shift);
        while (occupied[slot] && (lows[slot] != low || highs[slot] != high)) {
            slot = (slot + 1) & (occupied.length - 1);
        }
        return slot;
    }

    @Override
    public int match(Vector[] operands, Selection rows, int[] output) {
        FixedVector base = (FixedVector) operands[0].base();
        return bitmap == null || base.isWide()
                ? matchHashed(base, operands[0].ids(), rows.rows(), rows.count(), output)
                : matchBitmap(bitmap, base.values(), operands[0].ids(), rows.rows(), rows.count(), output);
    }

    private int matchBitmap(long[] words, long[] values, int[] ids, int[] rows, int count, int[] output) {
        long span = (long) words.length * Long.SIZE - 1;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long distance = values[ids[row]] - least;
            int withinMask = RangeMatcher.beyond(distance, span) - 1;
            int bit = (int) distance & withinMask;
            output[kept] = row;
            kept += ((int) (words[bit >>> 6] >>> bit) & withinMask & 1) ^ negation;
        }
        return kept;
    }

    private int matchHashed(FixedVector base, int[] ids, int[] rows, int count, int[] output) {
        long[] values = base.values();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int id = ids[rows[i]];
            output[kept] = rows[i];
            kept += (occupied[slotOf(base.high(id), values[id])] ? 1 : 0) ^ negation;
        }
        return kept;
    }
}
