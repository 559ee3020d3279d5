package dev.sheaf.exec.hash;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * Numbers distinct keys of any types from zero, by open addressing. One thread adds; afterwards many may look up.
 *
 * <p>A slot is {@code hash << 32 | (id + 1)}, or 0 when free. No two slots hold the same hash: a key that finds its
 * hash taken by another key tries again under the next hash of a fixed sequence. So a probe never reads a key, and a
 * whole batch of candidates is checked afterwards, column by column.
 */
final class KeyTable {
    static final int ABSENT = -1;

    private static final int MAX_SLOTS = 1 << 30;
    private static final int ROWS_PER_NEW_KEY = 16;

    private final List<DataType> types;
    private final MemoryReservation memory;
    private RowBuffer keys;
    private long[] slots;

    /** Whether the last batch brought so many new keys that settling the known ones first would not pay. */
    private boolean isGrowing;

    /** One thread's working space. The caller fills in the hashes, and the table consumes them. */
    static final class Scratch {
        final int[] hashes = new int[Batch.CAPACITY];
        private final Selection added = new Selection();
        private final Selection found = new Selection();
        private final Selection retry = new Selection();
        private final KeyMatcher matcher = new KeyMatcher();

        @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads of fetchFirstSlots().
        private long fetched;
    }

    KeyTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        this.keys = new RowBuffer(types, 0, memory);
        this.slots = memory.longs(1);
    }

    /** Row {@code id} is the key with that id. */
    RowBuffer keys() {
        return keys;
    }

    /** Writes the id of each row {@code r} to {@code ids[r]}. */
    void findOrAdd(Vector[] columns, Selection rows, int[] ids, Scratch scratch) {
        for (Selection pending = rows; !pending.isEmpty(); pending = verify(columns, ids, scratch)) {
            makeRoom((long) keys.size() + pending.count());
            claimSlots(pending, ids, scratch);
            keys.append(columns, scratch.added);
        }
    }

    /** Writes the id of each row {@code r}, or {@link #ABSENT}, to {@code ids[r]}. */
    void find(Vector[] columns, Selection rows, int[] ids, Scratch scratch) {
        for (Selection pending = rows; !pending.isEmpty(); pending = verify(columns, ids, scratch)) {
            readSlots(pending, ids, scratch);
        }
    }

    /** Makes an empty table the index of {@code distinctKeys}, with their row numbers as ids. */
    void adopt(RowBuffer distinctKeys, Scratch scratch) {
        keys = distinctKeys;
        makeRoom(keys.size());
        keys.forEachSlice(0, keys.size(), (first, columns, rows) -> {
            KeyHasher.hash(columns, types, rows, scratch.hashes);
            for (int row = 0; row < rows.count(); row++) {
                int hash = scratch.hashes[row];
                while (slots[locate(slots, hash)] != 0) {
                    hash = nextHash(hash);
                }
                slots[locate(slots, hash)] = slot(hash, first + row);
            }
        });
    }

    private static long slot(int hash, int id) {
        return (long) hash << Integer.SIZE | (id + 1L);
    }

    /** A full-period linear congruential step, so the sequence never cycles early. */
    private static int nextHash(int hash) {
        return hash * 0x2C92_77B5 + 0x6A09_E667;
    }

    /**
     * Writes to {@code ids} the id in each row's first slot if that has its hash, and otherwise a negative number. No
     * branch or store address depends on a slot, so the cache misses of a whole batch overlap.
     */
    private void readFirstSlots(Selection pending, int[] ids, int[] hashes) {
        int[] rows = pending.rows();
        long[] table = slots;
        int mask = table.length - 1;
        for (int i = 0; i < pending.count(); i++) {
            int row = rows[i];
            long slot = table[hashes[row] & mask];
            int otherHash = (int) (slot >>> Integer.SIZE) ^ hashes[row];
            // The id; or -1, ABSENT, if the slot is free; or below that if it has another hash.
            ids[row] = ((int) slot - 1) | ((otherHash | -otherHash) & Integer.MIN_VALUE);
        }
    }

    private void claimSlots(Selection pending, int[] ids, Scratch scratch) {
        int[] added = scratch.added.rows();
        int count;
        if (isGrowing) {
            scratch.fetched += fetchFirstSlots(pending.rows(), pending.count(), scratch.hashes);
            count = claim(pending.rows(), pending.count(), ids, scratch.hashes, added);
        } else {
            readFirstSlots(pending, ids, scratch.hashes);
            count = claim(added, listUnsettled(pending, ids, added), ids, scratch.hashes, added);
        }
        isGrowing = count > pending.count() / ROWS_PER_NEW_KEY;
        scratch.found.setDifference(pending, scratch.added.setCount(count));
    }

    /** Only brings the slots into the cache. The shorter a loop, the more of its misses overlap. */
    private long fetchFirstSlots(int[] rows, int count, int[] hashes) {
        long[] table = slots;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += table[hashes[rows[i]] & (table.length - 1)];
        }
        return sum;
    }

    private static int listUnsettled(Selection pending, int[] ids, int[] unsettled) {
        int[] rows = pending.rows();
        int count = 0;
        for (int i = 0; i < pending.count(); i++) {
            unsettled[count] = rows[i];
            count += ids[rows[i]] >>> 31;
        }
        return count;
    }

    /**
     * Finds or takes a slot for each of {@code rows}, lists those that took one in {@code added}, and returns their number.
     * Whether a key is new is often a coin toss, so nothing branches on it.
     */
    private int claim(int[] rows, int count, int[] ids, int[] hashes, int[] added) {
        long[] table = slots;
        int firstId = keys.size();
        int addedCount = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int index = locate(table, hashes[row]);
            int isFree = isFree(table[index]);
            long slot = table[index] | (isFree & slot(hashes[row], firstId + addedCount));
            table[index] = slot;
            ids[row] = (int) slot - 1;
            added[addedCount] = row;
            addedCount -= isFree;
        }
        return addedCount;
    }

    /** All bits or none. */
    private static int isFree(long slot) {
        return ((int) slot - 1) >> 31;
    }

    private void readSlots(Selection pending, int[] ids, Scratch scratch) {
        readFirstSlots(pending, ids, scratch.hashes);
        int[] rows = pending.rows();
        int[] found = scratch.found.rows();
        int foundCount = 0;
        for (int i = 0; i < pending.count(); i++) {
            int row = rows[i];
            if (ids[row] < ABSENT) {
                ids[row] = (int) slots[locate(slots, scratch.hashes[row])] - 1;
            }
            found[foundCount] = row;
            foundCount += ~ids[row] >>> 31;
        }
        scratch.found.setCount(foundCount);
    }

    /** The slot that holds {@code hash}, or the free one where it belongs. */
    private static int locate(long[] slots, int hash) {
        int mask = slots.length - 1;
        int index = hash & mask;
        while ((((int) (slots[index] >>> Integer.SIZE) ^ hash) & ~isFree(slots[index])) != 0) {
            index = (index + 1) & mask;
        }
        return index;
    }

    /** Returns the rows whose candidate is another key, each moved on to its next hash. */
    private Selection verify(Vector[] columns, int[] ids, Scratch scratch) {
        scratch.matcher.findMismatches(columns, types, keys, ids, scratch.found, scratch.retry);
        for (int i = 0; i < scratch.retry.count(); i++) {
            int row = scratch.retry.rows()[i];
            scratch.hashes[row] = nextHash(scratch.hashes[row]);
        }
        return scratch.retry;
    }

    /** Keeps the slots at most half full. */
    void makeRoom(long keyCount) {
        if (2 * keyCount <= slots.length) {
            return;
        }
        if (2 * keyCount > MAX_SLOTS) {
            throw new SheafException(ErrorKind.RESOURCE, "A hash table cannot hold more than 2^29 distinct keys");
        }
        long[] larger = memory.longs(Integer.highestOneBit((int) (4 * keyCount - 1)));
        for (int from = 0; from < slots.length; from += Batch.CAPACITY) {
            move(slots, from, gatherTaken(slots, from, Math.min(from + Batch.CAPACITY, slots.length)), larger);
        }
        memory.releaseArray(slots.length, Long.BYTES);
        slots = larger;
    }

    /** Moves the taken slots of a range to its start, and returns their end. A branch on each would be a coin toss. */
    private static int gatherTaken(long[] slots, int from, int to) {
        int end = from;
        for (int i = from; i < to; i++) {
            long slot = slots[i];
            slots[end] = slot;
            end += 1 + isFree(slot);
        }
        return end;
    }

    private static void move(long[] slots, int from, int to, long[] target) {
        for (int i = from; i < to; i++) {
            target[locate(target, (int) (slots[i] >>> Integer.SIZE))] = slots[i];
        }
    }
}
