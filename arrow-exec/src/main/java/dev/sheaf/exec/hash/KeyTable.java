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

    private final List<DataType> types;
    private final MemoryReservation memory;
    private RowBuffer keys;
    private long[] slots;

    /** One thread's working space. The caller fills in the hashes, and the table consumes them. */
    static final class Scratch {
        final int[] hashes = new int[Batch.CAPACITY];
        private final Selection added = new Selection();
        private final Selection found = new Selection();
        private final Selection retry = new Selection();
        private final KeyMatcher matcher = new KeyMatcher();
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

    /** Whether a key is new is often a coin toss, so neither loop branches on it. */
    private void claimSlots(Selection pending, int[] ids, Scratch scratch) {
        readFirstSlots(pending, ids, scratch.hashes);
        int[] rows = pending.rows();
        int[] added = scratch.added.rows();
        int unsettled = 0;
        for (int i = 0; i < pending.count(); i++) {
            added[unsettled] = rows[i];
            unsettled += ids[rows[i]] >>> 31;
        }
        scratch.added.setCount(claim(added, unsettled, ids, scratch.hashes));
        scratch.found.setDifference(pending, scratch.added);
    }

    /** Finds or takes a slot for each of {@code rows}, keeps those that took one, and returns their number. */
    private int claim(int[] rows, int count, int[] ids, int[] hashes) {
        long[] table = slots;
        int firstId = keys.size();
        int added = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int index = locate(table, hashes[row]);
            int isNew = ((int) table[index] - 1) >>> 31;
            long slot = table[index] | (-isNew & slot(hashes[row], firstId + added));
            table[index] = slot;
            ids[row] = (int) slot - 1;
            rows[added] = row;
            added += isNew;
        }
        return added;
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
        while (slots[index] != 0 && (int) (slots[index] >>> Integer.SIZE) != hash) {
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
        for (long slot : slots) {
            if (slot != 0) {
                larger[locate(larger, (int) (slot >>> Integer.SIZE))] = slot;
            }
        }
        memory.releaseArray(slots.length, Long.BYTES);
        slots = larger;
    }
}
