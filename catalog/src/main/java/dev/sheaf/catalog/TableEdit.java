package dev.sheaf.catalog;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;

/**
 * One statement's change to the rows of a {@link TableEntry}. For one thread. Nothing shows in any version before
 * {@link #finish}, and closing it unfinished leaves nothing behind.
 *
 * <p>Row ids are those that {@link Table#withRowIds} gives for the version that is edited, and mean nothing in another.
 * Each is named at most once. A batch is borrowed, may have any selection, and starts with the table's columns; any
 * further ones are to be ignored.
 */
public interface TableEdit extends AutoCloseable {
    void insert(Batch rows);

    /** Puts the n-th selected row in place of the row {@code ids[n]}. Ids ascend, also from one call to the next. */
    void update(Batch rows, long[] ids);

    /** The ids come in any order. */
    void delete(long[] ids);

    /** Deletes every row of the version, in an edit that does nothing else, and gives their number. */
    long deleteAll();

    /** Call it once. */
    Result finish();

    /**
     * What the edit has made.
     *
     * @param table the next version, which the caller holds
     * @param written the rows that were inserted or updated, as they are now. It can be scanned until the edit is closed
     * @param changes by position, for a table in memory. Any other keeps track itself, and gives {@link RowChanges#NONE}
     */
    record Result(TableEntry table, Table written, RowChanges changes) {}

    @Override
    void close();
}
