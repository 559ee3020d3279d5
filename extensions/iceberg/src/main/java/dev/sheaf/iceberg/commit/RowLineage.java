package dev.sheaf.iceberg.commit;

import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.iceberg.commit.FileChanges.Cut;
import dev.sheaf.iceberg.commit.FileChanges.Deletion;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.logical.catalog.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * Iceberg's lasting identity of a row, from format version 3 on. A row has the first id of its file plus its position, unless
 * the file has a column for it, as a merged one does. So a transaction can find the rows that it deleted from a file which
 * has since been merged, however often, and in whatever order.
 */
final class RowLineage {
    private static final NestedField ID = MetadataColumns.ROW_ID;
    private static final NestedField LAST_UPDATE = MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER;

    private final Warehouse warehouse;
    private final StoredTable table;

    RowLineage(Warehouse warehouse, StoredTable table) {
        this.warehouse = warehouse;
        this.table = table;
    }

    static boolean isKnownFor(List<IcebergFile> files) {
        return files.stream().allMatch(file -> file.dataFile().firstRowId() != null);
    }

    /** With the two columns at its end. Readers go by their ids, so a name that the table uses can give way. */
    static Schema addedTo(Schema schema) {
        var fields = new ArrayList<>(schema.columns());
        for (NestedField field : List.of(ID, LAST_UPDATE)) {
            String name = field.name();
            while (schema.caseInsensitiveFindField(name) != null) {
                name += "_";
            }
            fields.add(NestedField.optional(field.fieldId(), name, field.type()));
        }
        return new Schema(fields);
    }

    /**
     * Lends the live rows of files whose lineage {@link #isKnownFor is known}: the columns of {@code schema}, each row's
     * id, the sequence number of its last update, and its {@linkplain ListedTable#withRowIds place} among the files.
     */
    void scan(Schema schema, List<IcebergFile> files, Consumer<Batch> consumer) {
        int id = schema.columns().size();
        Table rows = table.storedRowsOf(addedTo(schema), files).withRowIds().orElseThrow();
        var ids = new FixedVector(Batch.CAPACITY, MemoryReservation.unbudgeted());
        var updates = new FixedVector(Batch.CAPACITY, MemoryReservation.unbudgeted());
        warehouse.host().scanner().accept(rows, batch -> {
            for (int row = 0; row < batch.count(); row++) {
                long place = number(batch, id + 2, row);
                DataFile file = files.get(ListedTable.fileOf(place)).dataFile();
                ids.values()[row] = batch.column(id).isNull(row)
                        ? file.firstRowId() + ListedTable.positionOf(place)
                        : number(batch, id, row);
                updates.values()[row] =
                        batch.column(id + 1).isNull(row) ? file.dataSequenceNumber() : number(batch, id + 1, row);
            }
            Vector[] columns = batch.columns().clone();
            columns[id] = ids;
            columns[id + 1] = updates;
            consumer.accept(new Batch(columns, batch.rows()));
        });
    }

    private static long number(Batch batch, int column, int row) {
        Vector vector = batch.column(column);
        return ((FixedVector) vector.base()).values()[vector.ids()[row]];
    }

    /**
     * The same deletions in the files that the table has now, or empty if one of the rows is gone, or has been updated
     * after the sequence number {@code seen}.
     */
    Optional<List<Deletion>> follow(List<Cut> cuts, long seen) {
        List<IcebergFile> old = cuts.stream().map(Cut::before).toList();
        if (!isKnownFor(old)) {
            return Optional.empty();
        }
        List<BitSet> positions = cuts.stream().map(Cut::deletedRows).toList();
        var wanted = new Roaring64Bitmap();
        scan(new Schema(), old, batch -> {
            for (int row = 0; row < batch.count(); row++) {
                long place = number(batch, 2, row);
                if (positions.get(ListedTable.fileOf(place)).get(ListedTable.positionOf(place))) {
                    wanted.addLong(number(batch, 0, row));
                }
            }
        });
        List<IcebergFile> merged =
                table.files().stream().filter(file -> mayHoldAny(file, wanted)).toList();
        Map<Integer, BitSet> found = new TreeMap<>();
        scan(new Schema(), merged, batch -> {
            for (int row = 0; row < batch.count(); row++) {
                if (wanted.contains(number(batch, 0, row)) && number(batch, 1, row) <= seen) {
                    long place = number(batch, 2, row);
                    found.computeIfAbsent(ListedTable.fileOf(place), _ -> new BitSet())
                            .set(ListedTable.positionOf(place));
                }
            }
        });
        long count = found.values().stream().mapToLong(BitSet::cardinality).sum();
        return count != wanted.getLongCardinality()
                ? Optional.empty()
                : Optional.of(found.entrySet().stream()
                        .map(rows -> new Deletion(merged.get(rows.getKey()), rows.getValue()))
                        .toList());
    }

    /** Only a file with the column has bounds for it. */
    private static boolean mayHoldAny(IcebergFile file, Roaring64Bitmap ids) {
        Long least = bound(file.dataFile().lowerBounds());
        Long most = bound(file.dataFile().upperBounds());
        return least != null && most != null && !ids.isEmpty() && least <= ids.last() && most >= ids.first();
    }

    private static @Nullable Long bound(@Nullable Map<Integer, ByteBuffer> bounds) {
        return bounds == null ? null : Conversions.fromByteBuffer(ID.type(), bounds.get(ID.fieldId()));
    }
}
