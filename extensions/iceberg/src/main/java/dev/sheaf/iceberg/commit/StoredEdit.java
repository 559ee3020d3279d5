package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.RowChanges;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.iceberg.commit.FileChanges.Deletion;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.write.DataWriter;
import dev.sheaf.iceberg.write.DeleteWriter;
import dev.sheaf.iceberg.write.NewFiles;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One statement's change to a stored table. New rows go to new files, and an update deletes a row and adds another. */
final class StoredEdit implements TableEdit {
    private static final long POSITION_MASK = (1L << ListedTable.POSITION_BITS) - 1;

    private final StoredTable table;
    private final Warehouse warehouse;
    private final TableMetadata metadata;
    private final NewFiles files;

    /** By the number of their file among those of the version. */
    private final Map<Integer, BitSet> deleted = new TreeMap<>();

    private boolean deletesAll;
    private @Nullable DataWriter writer;

    StoredEdit(StoredTable table, Warehouse warehouse) {
        this.table = table;
        this.warehouse = warehouse;
        this.metadata = table.metadata();
        this.files = warehouse.newFiles(metadata);
    }

    @Override
    public void insert(Batch rows) {
        if (writer == null) {
            MemoryReservation memory = warehouse.host().budget().reservation("Writing " + table.name());
            writer = new DataWriter(
                    metadata,
                    table.definition().fields(),
                    files,
                    memory,
                    warehouse.host().workers());
        }
        writer.write(rows);
    }

    @Override
    public void update(Batch rows, long[] ids) {
        delete(ids);
        insert(rows);
    }

    @Override
    public void delete(long[] ids) {
        for (long id : ids) {
            deleted.computeIfAbsent((int) (id >>> ListedTable.POSITION_BITS), _ -> new BitSet())
                    .set(Math.toIntExact(id & POSITION_MASK));
        }
    }

    @Override
    public long deleteAll() {
        deletesAll = true;
        return table.rows().exactRowCount().orElseThrow();
    }

    @Override
    public Result finish() {
        List<IcebergFile> written = writer == null
                ? List.of()
                : writer.finish().stream()
                        .map(file -> warehouse.reader().file(file, metadata.spec(), List.of()))
                        .toList();
        FileChanges changes = table.changes();
        if (deletesAll || !deleted.isEmpty()) {
            changes = changes.deleting(deletions(table.files()), new DeleteWriter(metadata, files));
        }
        return new Result(table.with(changes.adding(written)), table.rowsOf(written), RowChanges.NONE);
    }

    private List<Deletion> deletions(List<IcebergFile> all) {
        return deletesAll
                ? all.stream().map(file -> new Deletion(file, null)).toList()
                : deleted.entrySet().stream()
                        .map(rows -> new Deletion(all.get(rows.getKey()), rows.getValue()))
                        .toList();
    }

    @Override
    public void close() {
        try (files) {
            if (writer != null) {
                writer.close();
            }
        }
    }
}
