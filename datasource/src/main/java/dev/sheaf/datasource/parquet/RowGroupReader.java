package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.CachedColumns;
import dev.sheaf.datasource.cache.ChunkKey;
import dev.sheaf.datasource.parquet.decode.DecodeSpace;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.PartlyFetchedInput;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One worker's decoder of the row group that it is reading. The file is opened, and a chunk touched, only when one of its
 * rows is first asked for.
 */
final class RowGroupReader implements CachedColumns.Source, AutoCloseable {
    private final ParquetPass pass;
    private final List<Field> fields;
    private final MemoryReservation memory;
    private final OpenFile input;
    private final DecodeSpace workspace;
    private final @Nullable FieldReader[] readers;

    /** The fields whose readers are in the current row group. */
    private final BitSet started = new BitSet();

    private @Nullable TableRowGroup group;
    private int morsel;
    private @Nullable FetchedGroup fetched;
    private boolean usesOffsetIndexes;

    RowGroupReader(ParquetPass pass, MemoryReservation memory) {
        this.pass = pass;
        this.memory = memory;
        fields = pass.table.fields();
        input = new OpenFile(pass.table.storage(), pass.bytesRead);
        workspace = new DecodeSpace(pass.table.buffers(), memory);
        readers = new FieldReader[fields.size()];
    }

    /** {@code planned} is null unless the row group is read ahead. */
    void moveTo(int nextMorsel, TableRowGroup next, @Nullable FetchedGroup planned) {
        morsel = nextMorsel;
        group = next;
        fetched = planned;
        usesOffsetIndexes = false;
        started.clear();
    }

    /** Makes the columns that start from now on jump over pages, at the price of reading where those lie. */
    void useOffsetIndexes() {
        usesOffsetIndexes = true;
    }

    FileInput input() {
        FileInput file = input.of(file().footer().file());
        return fetched == null || pass.remote == null
                ? file
                : new PartlyFetchedInput(fetched.indexes(), pass.remote.ahead().input(morsel, file));
    }

    /** The fields that have been read from the file in this row group. */
    BitSet usedFields() {
        return started;
    }

    /** The dictionary of a field's chunk, in the file's type, or null if it has none. */
    @Nullable
    DictionaryVector dictionary(int field) {
        return reader(field) instanceof FieldReader.Stored stored ? stored.dictionary() : null;
    }

    /** See {@link DeletedRows#left}. */
    Selection liveRows(long firstRow, int size, Selection space) {
        return file().deleted().left(group().index(), firstRow, size, space);
    }

    @Override
    public long rowCount() {
        return group().rowCount();
    }

    @Override
    public @Nullable ChunkKey key(int field) {
        return pass.key(group(), field);
    }

    @Override
    public CachedColumns.Fetched fetched(int field) {
        if (fetched != null && fetched.whole().get(field)) {
            return CachedColumns.Fetched.WHOLE;
        }
        return fetched != null && fetched.partial().get(field)
                ? CachedColumns.Fetched.IN_PART
                : CachedColumns.Fetched.AS_NEEDED;
    }

    @Override
    public long bytes(int field) {
        return group().decodedBytes(field);
    }

    @Override
    public Vector decode(int field, long firstRow, Selection rows) {
        return reader(field).read(firstRow, rows);
    }

    @Override
    public void restart(int field) {
        FieldReader reader = readers[field];
        if (reader != null) {
            readers[field] = null;
            reader.close();
        }
    }

    private FieldReader reader(int field) {
        FieldReader reader = readers[field];
        return reader != null && started.get(field) ? reader : start(field);
    }

    private FieldReader start(int field) {
        FileColumn column = file().stored(field);
        FieldReader reader = readers[field];
        if (reader == null || !reader.reads(column)) {
            restart(field);
            reader = FieldReader.create(column, fields.get(field).type(), workspace, memory);
            readers[field] = reader;
        }
        if (reader instanceof FieldReader.Stored stored) {
            stored.open(input(), file().footer(), group().index(), usesOffsetIndexes);
        } else if (reader instanceof FieldReader.RowIds ids) {
            ids.open(group());
        }
        started.set(field);
        return reader;
    }

    private TableFile file() {
        return group().file();
    }

    private TableRowGroup group() {
        return Objects.requireNonNull(group, "no row group is open");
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
