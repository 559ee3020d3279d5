package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.decode.Workspace;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.storage.FileInput;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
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
        return file().footer().rowGroups().get(rowGroup).getNum_rows();
    }

    /**
     * Emits the rows of the row group from {@code from} up to {@code to}. Ranges must ascend.
     *
     * @return false if the output wants no more
     */
    boolean emit(long from, long to, ScanOutput output) {
        for (firstRow = from; firstRow < to; firstRow += size) {
            size = (int) Math.min(Batch.CAPACITY, to - firstRow);
            if (!output.emit(this)) {
                return false;
            }
        }
        return true;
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
