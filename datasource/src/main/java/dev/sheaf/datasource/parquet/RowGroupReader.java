package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.decode.Workspace;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.storage.FileInput;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * One worker's view of the row group that it is reading, as a series of lazy batches. The file is opened, and a chunk
 * touched, only when a batch is first asked for one of its fields.
 */
final class RowGroupReader implements LazyBatch, AutoCloseable {
    private final List<Field> fields;
    private final MemoryReservation memory;
    private final OpenFile input;
    private final Workspace workspace;
    private final @Nullable FieldReader[] readers;

    /** The fields whose readers are in the current row group. */
    private final BitSet started = new BitSet();

    private @Nullable TableFile file;
    private int rowGroup;
    private boolean usesOffsetIndexes;
    private long firstRow;
    private int size;

    RowGroupReader(ParquetTable table, LongAdder bytesRead, MemoryReservation memory) {
        this.memory = memory;
        fields = table.fields();
        input = new OpenFile(table.storage(), bytesRead);
        workspace = new Workspace(table.buffers(), memory);
        readers = new FieldReader[fields.size()];
    }

    void moveTo(TableFile newFile, int newRowGroup) {
        file = newFile;
        rowGroup = newRowGroup;
        usesOffsetIndexes = false;
        started.clear();
    }

    /** Makes the columns that start from now on jump over pages, at the price of reading where those lie. */
    void useOffsetIndexes() {
        usesOffsetIndexes = true;
    }

    FileInput input() {
        return input.of(file().footer().file());
    }

    /** The dictionary of a field's chunk, in the file's type, or null if it has none. */
    @Nullable
    DictionaryVector dictionary(int field) {
        return reader(field) instanceof FieldReader.Stored stored ? stored.dictionary() : null;
    }

    long rowCount() {
        return file().footer().rowCount(rowGroup);
    }

    /**
     * Emits the rows of the row group from {@code from} up to {@code to}. Ranges must ascend.
     *
     * @param wanted the fields that the output may ask for
     * @return false if the output wants no more
     */
    boolean emit(long from, long to, BitSet wanted, ScanOutput output) {
        int rowsPerBatch = rowsPerBatch(wanted);
        for (firstRow = from; firstRow < to; firstRow += size) {
            size = (int) Math.min(rowsPerBatch, to - firstRow);
            if (!output.emit(this)) {
                return false;
            }
        }
        return true;
    }

    /** A batch that spans pages is copied from them, so long strings get smaller batches. */
    private int rowsPerBatch(BitSet wanted) {
        long bytes = wanted.stream()
                .filter(field -> fields.get(field).type().isBytes() && file().canRead(field))
                .mapToLong(field -> chunkBytes(file().stored(field)))
                .sum();
        long bytesPerRow = bytes / Math.max(rowCount(), 1);
        return Math.clamp(TextQuota.bytesPerBatch(memory) / Math.max(bytesPerRow, 1), 1, Batch.CAPACITY);
    }

    private long chunkBytes(@Nullable FileColumn column) {
        return switch (column) {
            case LeafColumn leaf -> {
                ColumnMetaData chunk = file().footer().chunk(rowGroup, leaf).getMeta_data();
                yield chunk == null ? 0 : chunk.getTotal_uncompressed_size();
            }
            case NestedColumn nested ->
                nested.leaves().mapToLong(this::chunkBytes).sum();
            case null, default -> 0;
        };
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Vector decode(int field, Selection rows) {
        return reader(field).read(firstRow, rows);
    }

    private FieldReader reader(int field) {
        FieldReader reader = readers[field];
        return reader != null && started.get(field) ? reader : start(field);
    }

    private FieldReader start(int field) {
        FileColumn column = file().stored(field);
        FieldReader reader = readers[field];
        if (reader == null || !reader.reads(column)) {
            if (reader != null) {
                reader.close();
                readers[field] = null;
            }
            reader = FieldReader.create(column, fields.get(field).type(), workspace, memory);
            readers[field] = reader;
        }
        if (reader instanceof FieldReader.Stored stored) {
            stored.open(input(), file().footer(), rowGroup, usesOffsetIndexes);
        }
        started.set(field);
        return reader;
    }

    private TableFile file() {
        return Objects.requireNonNull(file, "no row group is open");
    }

    @Override
    public void close() {
        for (FieldReader reader : readers) {
            if (reader != null) {
                reader.close();
            }
        }
        workspace.close();
        input.close();
    }
}
