package dev.sheaf.iceberg.write;

import dev.sheaf.datasource.parquet.write.EncodedFile;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.iceberg.read.IcebergTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as data files of a table. For one thread.
 *
 * <p>Without partitions or a sort order, rows go straight to a file. Otherwise they wait until they outgrow their share
 * of the budget, and are then sorted by partition and by the table's order. So one file is open at a time, however many
 * partitions there are.
 */
public final class DataWriter implements AutoCloseable {
    private static final long MAX_WAITING_BYTES = 512L << 20;
    private static final int WAITING_SHARE_OF_BUDGET = 8;

    private final TableMetadata table;
    private final Schema schema;
    private final NewFiles files;
    private final TaskRunner workers;
    private final MemoryReservation memory;
    private final MemoryReservation waitingMemory;
    private final List<Field> stored;
    private final StoredRows casts;
    private final Partitions partitions;
    private final List<SortColumn> order;
    private final List<DataFile> written = new ArrayList<>();

    /** The stored columns, and then the number of each row's partition. */
    private @Nullable RowBuffer waiting;

    private @Nullable ParquetFile open;
    private @Nullable StructLike openPartition;

    /**
     * @param schema the table's, or that with further columns at its end
     * @param declared the types in which those columns arrive
     * @param memory is closed with it
     */
    public DataWriter(
            TableMetadata table,
            Schema schema,
            List<Field> declared,
            NewFiles files,
            MemoryReservation memory,
            TaskRunner workers) {
        requireWritable(schema);
        this.table = table;
        this.schema = schema;
        this.files = files;
        this.workers = workers;
        this.memory = memory;
        this.waitingMemory = memory.child();
        this.stored = IcebergTypes.fields(schema);
        this.partitions = new Partitions(table.spec(), schema, stored);
        this.order = order(table.sortOrder(), schema, stored);
        this.casts = new StoredRows(declared, stored, memory);
    }

    /** Other engines' tables may have types that Sheaf reads as a different one, such as {@code fixed} as BLOB. */
    private static void requireWritable(Schema schema) {
        for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
            Type type = field.type();
            if (type.isPrimitiveType()
                    && !StoredTypes.primitive(IcebergTypes.typeOf(field)).equals(type)) {
                throw unsupported("has the type " + type + ", in " + schema.findColumnName(field.fieldId()));
            }
        }
    }

    static SheafException unsupported(String trait) {
        return new SheafException(ErrorKind.UNSUPPORTED, "Cannot write to an Iceberg table that " + trait);
    }

    /** An order is a wish, so one by a transform or by a field of a struct is passed over. */
    private static List<SortColumn> order(SortOrder order, Schema schema, List<Field> stored) {
        var keys = new ArrayList<SortColumn>();
        for (SortField field : order.fields()) {
            NestedField source = schema.asStruct().field(field.sourceId());
            if (source == null || !field.transform().isIdentity()) {
                return List.of();
            }
            int column = schema.columns().indexOf(source);
            keys.add(new SortColumn(
                    column,
                    source.name(),
                    stored.get(column).type(),
                    field.direction() == SortDirection.DESC,
                    field.nullOrder() == NullOrder.NULLS_FIRST));
        }
        return keys;
    }

    /** Adds the live rows of a borrowed batch, which starts with the table's columns. */
    public void write(Batch rows) {
        if (rows.count() == 0) {
            return;
        }
        Batch batch = casts.of(rows);
        if (table.spec().fields().isEmpty() && order.isEmpty()) {
            append(batch);
            return;
        }
        if (waiting == null) {
            List<DataType> types = Stream.concat(stored.stream().map(Field::type), Stream.of(DataType.BIGINT))
                    .toList();
            waiting = new RowBuffer(types, batch.count(), waitingMemory);
        }
        waiting.append(withPartitionNumbers(batch), batch.rows());
        if (waitingMemory.held() > Math.min(MAX_WAITING_BYTES, memory.budgetLimit() / WAITING_SHARE_OF_BUDGET)) {
            writeWaiting();
        }
    }

    private Vector[] withPartitionNumbers(Batch batch) {
        var numbers = new FixedVector(batch.rows().end(), MemoryReservation.unbudgeted());
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.rows().rows()[i];
            numbers.values()[row] = partitions.numberOf(batch, row);
        }
        Vector[] columns = Arrays.copyOf(batch.columns(), stored.size() + 1);
        columns[stored.size()] = numbers;
        return columns;
    }

    private void writeWaiting() {
        if (waiting == null) {
            return;
        }
        var keys = new ArrayList<>(order);
        keys.addFirst(new SortColumn(stored.size(), "partition", DataType.BIGINT, false, false));
        int[] sorted = RowSorter.sorted(waiting, keys, waitingMemory);
        long[] numbers = ((FixedVector) waiting.column(stored.size())).values();
        var positions = new int[Batch.CAPACITY];
        Vector[] columns = waiting.view(positions);
        for (int next = 0; next < sorted.length; ) {
            Checkpoint.pass();
            long number = numbers[sorted[next]];
            int count = 0;
            while (next < sorted.length && numbers[sorted[next]] == number && count < positions.length) {
                positions[count++] = sorted[next++];
            }
            openPartition = partitions.get((int) number);
            append(new Batch(columns, Selection.first(count)));
            if (next == sorted.length || numbers[sorted[next]] != number) {
                endFile();
            }
        }
        waiting = null;
        waitingMemory.close();
    }

    private void append(Batch batch) {
        if (open == null) {
            open = new ParquetFile(files, schema, memory, workers);
        }
        open.write(batch);
        if (open.isFull()) {
            endFile();
        }
    }

    private void endFile() {
        if (open == null) {
            return;
        }
        try (ParquetFile file = open) {
            open = null;
            EncodedFile encoded = file.finish();
            written.add(DataFiles.builder(table.spec())
                    .withPath(file.location())
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(openPartition)
                    .withFileSizeInBytes(encoded.bytes())
                    .withMetrics(FileMetrics.of(encoded, schema))
                    .withSplitOffsets(encoded.rowGroupOffsets())
                    .withSortOrder(order.isEmpty() ? SortOrder.unsorted() : table.sortOrder())
                    .build());
        }
    }

    /** The files, in the order of their rows. They are not forced yet. */
    public List<DataFile> finish() {
        writeWaiting();
        endFile();
        return List.copyOf(written);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
        }
        memory.close();
    }
}
