package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.RowChanges;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.iceberg.commit.FileChanges.Deletion;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.write.DataWriter;
import dev.sheaf.iceberg.write.DeleteWriter;
import dev.sheaf.iceberg.write.NewFiles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One statement's change to a stored table. New rows go to new files, and an update deletes a row and adds another.
 *
 * <p>A transaction of many small statements would leave as many files. So a version remembers the rows of its last file
 * while they are few, and the next statement that adds few writes them all as one file in its place.
 */
final class StoredEdit implements TableEdit {
    private static final int FEW_ROWS = 1024;
    private static final long FEW_BYTES = 1 << 17;

    private final StoredTable table;
    private final Warehouse warehouse;
    private final TableMetadata metadata;
    private final NewFiles files;

    /** By the number of their file among those of the version. */
    private final Map<Integer, BitSet> deleted = new TreeMap<>();

    private boolean deletesAll;
    private @Nullable DataWriter writer;

    /** Until there is a writer, the new rows. */
    private @Nullable Batch few;

    /** The last file that a transaction has added, and a copy of its rows. */
    record Tail(IcebergFile file, Batch rows) {}

    StoredEdit(StoredTable table, Warehouse warehouse) {
        this.table = table;
        this.warehouse = warehouse;
        this.metadata = table.metadata();
        this.files = warehouse.newFiles(metadata);
    }

    @Override
    public void insert(Batch rows) {
        Batch joined = writer == null ? joinedIfFew(few, rows) : null;
        if (joined == null) {
            writer().write(rows);
        } else {
            few = joined;
        }
    }

    /** A copy of both, unless that would be too large. */
    private @Nullable Batch joinedIfFew(@Nullable Batch first, Batch second) {
        List<DataType> types =
                table.definition().fields().stream().map(Field::type).toList();
        List<Batch> parts = Stream.of(first, second)
                .filter(Objects::nonNull)
                .map(part -> new Batch(Arrays.copyOf(part.columns(), types.size()), part.rows()))
                .toList();
        long rows = parts.stream().mapToLong(Batch::count).sum();
        long bytes = parts.stream().mapToLong(Batch::textBytes).sum() + rows * types.size() * Long.BYTES;
        return rows > FEW_ROWS || bytes > FEW_BYTES
                ? null
                : RowBuffer.copyOf(parts, types, MemoryReservation.unbudgeted());
    }

    private DataWriter writer() {
        if (writer == null) {
            DurableCatalog.Host host = warehouse.host();
            MemoryReservation memory = host.budget().reservation("Writing " + table.name());
            writer = new DataWriter(
                    metadata, metadata.schema(), table.definition().fields(), files, memory, host.workers());
            if (few != null) {
                writer.write(few);
                few = null;
            }
        }
        return writer;
    }

    @Override
    public void update(Batch rows, long[] ids) {
        delete(ids);
        insert(rows);
    }

    @Override
    public void delete(long[] ids) {
        for (long id : ids) {
            deleted.computeIfAbsent(ListedTable.fileOf(id), _ -> new BitSet()).set(ListedTable.positionOf(id));
        }
    }

    @Override
    public long deleteAll() {
        deletesAll = true;
        return table.rows().exactRowCount().orElseThrow();
    }

    @Override
    public Result finish() {
        FileChanges changes = table.changes();
        if (deletesAll || !deleted.isEmpty()) {
            changes = changes.deleting(deletions(table.files()), new DeleteWriter(metadata, files));
        }
        // A file from which rows have been deleted is another object.
        Tail tail = table.tail();
        Batch joined =
                few != null && tail != null && changes.added().contains(tail.file) ? joinedIfFew(tail.rows, few) : null;
        if (tail != null && joined != null) {
            changes = changes.without(tail.file);
            few = joined;
        }
        Batch all = few;
        List<IcebergFile> written = writer == null && few == null
                ? List.of()
                : writer().finish().stream()
                        .map(file -> warehouse.reader().file(file, metadata.spec(), List.of()))
                        .toList();
        Tail next = all != null && written.size() == 1 ? new Tail(written.getFirst(), all) : null;
        return new Result(table.with(changes.adding(written), next), table.rowsOf(written), RowChanges.NONE);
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
