package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the distinct values of one integer key without hashing, for as long as they lie close together: the id of
 * key {@code k}, plus one, is at {@code pages[k >> 10][k & 1023]}. Clustered keys thus touch memory in order.
 */
final class DirectTable implements Numbering {
    static final int PAGE_BITS = 10;

    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    private static final int KEY_BITS = 30;
    private static final int ENTRIES_PER_KEY = 16;
    /** Keys in random order touch all their pages before they fill any. */
    private static final int SPARE_PAGES = 1024;

    private final DataType type;
    private final MemoryReservation memory;
    private final RowBuffer keys;
    private final Selection added = new Selection();
    private final Selection unknown = new Selection();
    private final int sparePages;
    private int[][] pages = {};
    private int pageCount;
    private int nullId = KeyTable.ABSENT;
    private long rowsSeen;

    DirectTable(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        this.keys = new RowBuffer(List.of(type), 0, memory);
        this.sparePages = Math.clamp(memory.budgetLimit() / (64L * PAGE_SIZE * Integer.BYTES), 1, SPARE_PAGES);
    }

    @Override
    public RowBuffer keys() {
        return keys;
    }

    @Override
    public boolean findOrAdd(Vector[] columns, Selection rows, int[] ids) {
        Vector key = columns[0];
        FixedVector base = (FixedVector) key.base();
        if (base.isWide()) {
            return false;
        }
        rowsSeen += rows.count();
        // Looking up first pays even for new keys: it writes nothing, so its cache misses overlap.
        Selection unsettled = base.mayHaveNulls() ? rows : lookUp(base.values(), key.ids(), rows, ids);
        boolean complete = assignIds(base, key.ids(), unsettled, ids);
        keys.append(columns, added);
        return complete;
    }

    /** Returns the rows whose key has no id yet. */
    private Selection lookUp(long[] values, int[] positions, Selection selection, int[] ids) {
        int[] rows = selection.rows();
        int[] missed = unknown.rows();
        int[][] directory = pages;
        int signs = 0;
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            long value = values[positions[row]];
            int[] page = value >>> PAGE_BITS < directory.length ? directory[(int) (value >>> PAGE_BITS)] : null;
            int id = page == null ? KeyTable.ABSENT : page[(int) value & (PAGE_SIZE - 1)] - 1;
            ids[row] = id;
            signs |= id;
        }
        for (int i = 0; signs < 0 && i < selection.count(); i++) {
            missed[count] = rows[i];
            count += ids[rows[i]] >>> 31;
        }
        return unknown.setCount(count);
    }

    private boolean assignIds(FixedVector base, int[] positions, Selection selection, int[] ids) {
        long[] values = base.values();
        int[] rows = selection.rows();
        int[] addedRows = added.rows();
        int firstId = keys.size();
        int count = 0;
        int i = 0;
        for (; i < selection.count(); i++) {
            int row = rows[i];
            addedRows[count] = row;
            if (base.isNull(positions[row])) {
                nullId = nullId == KeyTable.ABSENT ? firstId + count++ : nullId;
                ids[row] = nullId;
                continue;
            }
            long value = values[positions[row]];
            long number = value >>> PAGE_BITS;
            if ((number >= pages.length || pages[(int) number] == null) && !addPage(value, firstId + count)) {
                break;
            }
            int[] page = pages[(int) number];
            int slot = (int) value & (PAGE_SIZE - 1);
            int isNew = (page[slot] - 1) >>> 31;
            count += isNew;
            int entry = page[slot] | (-isNew & (firstId + count));
            page[slot] = entry;
            ids[row] = entry - 1;
        }
        added.setCount(count);
        return i == selection.count();
    }

    private boolean addPage(long value, int keyCount) {
        long number = value >>> PAGE_BITS;
        if (value >>> KEY_BITS != 0
                || number > PAGE_SIZE + 64 * rowsSeen
                || pageCount > sparePages + (long) keyCount * ENTRIES_PER_KEY / PAGE_SIZE) {
            return false;
        }
        if (number >= pages.length) {
            int length = (int) Math.max(number + 1, 2L * pages.length);
            memory.reserve((long) (length - pages.length) * Integer.BYTES);
            pages = Arrays.copyOf(pages, length);
        }
        pages[(int) number] = memory.ints(PAGE_SIZE);
        pageCount++;
        return true;
    }

    @Override
    public Numbering generalize() {
        discardPages();
        return HashedTable.of(keys, List.of(type), memory);
    }

    /** The rows of the last batch that brought a new key. */
    Selection added() {
        return added;
    }

    void discardPages() {
        memory.release(((long) pageCount * PAGE_SIZE + pages.length) * Integer.BYTES);
    }

    void discardKeys() {
        memory.releaseArray(keys.column(0).capacity(), Long.BYTES);
    }
}
