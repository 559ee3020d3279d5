package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Changes a table in memory. An updated row keeps its place, and new rows come last. */
final class MemoryEdit implements TableEdit {
    private final MemoryEntry table;
    private final BitSet deleted = new BitSet();
    private final BitSet updated = new BitSet();
    private final MemoryTable.Appender replacements;
    private final MemoryTable.Appender additions;
    private final List<MemoryTable> held = new ArrayList<>();

    MemoryEdit(MemoryEntry table) {
        this.table = table;
        replacements = table.rows().emptied().appender();
        additions = table.rows().emptied().appender();
    }

    @Override
    public void insert(Batch rows) {
        additions.add(rows);
    }

    @Override
    public void update(Batch rows, long[] ids) {
        replacements.add(rows);
        mark(ids, updated);
    }

    @Override
    public void delete(long[] ids) {
        mark(ids, deleted);
    }

    private static void mark(long[] ids, BitSet positions) {
        for (long id : ids) {
            positions.set(Math.toIntExact(id));
        }
    }

    @Override
    public long deleteAll() {
        deleted.set(0, table.rowCount());
        return table.rowCount();
    }

    @Override
    public Result finish() {
        MemoryTable replacing = hold(replacements.finish());
        MemoryTable added = hold(additions.finish());
        MemoryTable next = table.rows();
        MemoryTable written = added;
        if (!updated.isEmpty()) {
            next = hold(next.replacing(updated, replacing));
            written = added.rowCount() == 0 ? replacing : hold(replacing.append(added));
        }
        if (!deleted.isEmpty()) {
            next = hold(next.without(deleted));
        }
        next = added.rowCount() == 0 ? next.retain() : next.append(added);
        return new Result(table.withRows(next), written, new RowChanges(deleted, updated));
    }

    private MemoryTable hold(MemoryTable version) {
        held.add(version);
        return version;
    }

    @Override
    public void close() {
        replacements.close();
        additions.close();
        held.forEach(MemoryTable::release);
        held.clear();
    }
}
