package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** Matches the byte strings that are in a list, or those that are not, through an open-addressed table. */
final class BytesSet implements Matcher {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SLOTS_PER_KEY = 4;
    private static final int MIN_SLOTS = 64;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private final boolean member;
    private final BytesVector keys;

    /** One more than a position of {@link #keys}, or 0 if free. */
    private final int[] slots;

    /** Bit {@code n % 64} is set if a key has {@code n} bytes, which turns most strangers away before any hashing. */
    private long lengthBits;

    BytesSet(List<Scalar> list, boolean member, MemoryReservation memory) {
        this.member = member;
        keys = new BytesVector(list.size(), memory);
        slots = memory.ints(Math.max(MIN_SLOTS, 2 * Integer.highestOneBit(list.size() * SLOTS_PER_KEY)));
        for (int i = 0; i < list.size(); i++) {
            keys.set(i, list.get(i).bytes());
            slots[slotOf(keys, i)] = i + 1;
            lengthBits |= 1L << keys.lengths()[i];
        }
    }

    /** The slot that holds a string, or the free one where it belongs. */
    private int slotOf(BytesVector strings, int id) {
        int mask = slots.length - 1;
        int slot = (int) (hash(strings.data(), strings.starts()[id], strings.lengths()[id]) >>> Integer.SIZE) & mask;
        while (slots[slot] != 0 && !BytesComparison.equal(strings, id, keys, slots[slot] - 1)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static long hash(byte[] data, int start, int length) {
        long hash = length;
        int at = start;
        for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ (long) WORDS.get(data, at)) * GOLDEN_RATIO, Integer.SIZE);
        }
        for (; at < start + length; at++) {
            hash = hash * 257 + data[at];
        }
        return (hash ^ (hash >>> Integer.SIZE)) * GOLDEN_RATIO;
    }

    @Override
    public int match(Vector[] operands, Selection selection, int[] output) {
        BytesVector strings = (BytesVector) operands[0].base();
        int[] lengths = strings.lengths();
        int[] ids = operands[0].ids();
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int id = ids[rows[i]];
            boolean found = ((lengthBits >>> lengths[id]) & 1) != 0 && slots[slotOf(strings, id)] != 0;
            output[kept] = rows[i];
            kept += found == member ? 1 : 0;
        }
        return kept;
    }
}
