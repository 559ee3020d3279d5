package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/**
 * Walks over the entries of one leaf of a nested column. An entry is two levels, and a value if the definition level is
 * the leaf's own. To the {@link ColumnReader} beneath, each entry is a row of a flat column, NULL where it has no value.
 */
final class LeafCursor implements AutoCloseable {
    private final LeafColumn column;
    private final ColumnReader reader;
    private final MemoryReservation memory;
    private final EntryLevels levels;
    private @Nullable Vector values;
    private long entryCount;
    /** The loaded entries are the {@code size} from number {@code first}, and the current one is at {@code position}. */
    private long first;

    private int size;
    private int position;

    LeafCursor(LeafColumn column, DecodeSpace workspace) {
        this.column = column;
        memory = workspace.memory.child();
        levels = new EntryLevels(memory);
        reader = new ColumnReader(column, workspace, levels);
    }

    void open(FileInput input, Footer footer, int rowGroup) {
        ColumnChunk chunk = footer.chunk(rowGroup, column);
        entryCount =
                repeats() && chunk.isSetMeta_data() ? chunk.getMeta_data().getNum_values() : footer.rowCount(rowGroup);
        first = 0;
        size = 0;
        position = 0;
        reader.open(input, chunk, entryCount, null);
    }

    private boolean repeats() {
        return column.nesting().repetition() > 0;
    }

    /** Passes whole rows, and checks that the entry it arrives at starts one. */
    void skipRows(long rows) {
        if (!repeats() && rows > size - position) {
            first += position + rows;
            size = 0;
            position = 0;
            return;
        }
        if (repetition() != 0) {
            throw PageException.corrupt("its repetition levels do not add up to rows");
        }
        for (long row = 0; row < rows; row++) {
            do {
                skip();
            } while (repetition() != 0);
        }
    }

    /** The current entry's repetition level, or 0 after the last entry. */
    int repetition() {
        return repeats() && (position < size || load()) ? levels.repetitions[position] : 0;
    }

    int definition() {
        requireEntry();
        return levels.definitions[position];
    }

    void skip() {
        requireEntry();
        position++;
    }

    /** Adds the current entry's value or NULL, and moves on. */
    void copyTo(NestedWriter writer) {
        requireEntry();
        writer.add(Objects.requireNonNull(values), position++, column.type());
    }

    private void requireEntry() {
        if (position == size && !load()) {
            throw PageException.corrupt("a chunk ends before its rows do");
        }
    }

    private boolean load() {
        first += size;
        position = 0;
        size = Math.clamp(entryCount - first, 0, Batch.CAPACITY);
        if (size > 0) {
            values = reader.read(first, Selection.first(size));
        }
        return size > 0;
    }

    @Override
    public void close() {
        reader.close();
        memory.close();
    }
}
