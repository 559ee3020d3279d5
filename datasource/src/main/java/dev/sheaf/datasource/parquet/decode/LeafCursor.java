package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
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
    private final FlatVector target;

    /** The loaded entries that wait to be copied all at once, and where each goes. */
    private final int[] sources;

    private final int[] destinations;
    private int waiting;
    private @Nullable Vector values;
    private long entryCount;
    /** The loaded entries are the {@code size} from number {@code first}, and the current one is at {@code position}. */
    private long first;

    private int size;
    private int position;

    /** @param target the child vector that gets its values */
    LeafCursor(LeafColumn column, FlatVector target, DecodeSpace workspace) {
        this.column = column;
        this.target = target;
        memory = workspace.memory.child();
        levels = new EntryLevels(memory);
        sources = memory.ints(Batch.CAPACITY);
        destinations = memory.ints(Batch.CAPACITY);
        reader = new ColumnReader(column, workspace, levels);
    }

    void open(FileInput input, Footer footer, int rowGroup) {
        ColumnChunk chunk = footer.chunk(rowGroup, column);
        entryCount =
                repeats() && chunk.isSetMeta_data() ? chunk.getMeta_data().getNum_values() : footer.rowCount(rowGroup);
        first = 0;
        size = 0;
        position = 0;
        waiting = 0;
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

    /** How many loaded entries belong to the current one's list, whose later elements have this repetition level. */
    int runLength(int repetition) {
        requireEntry();
        int[] repetitions = levels.repetitions;
        int end = position + 1;
        while (end < size && repetitions[end] == repetition) {
            end++;
        }
        return end - position;
    }

    /** Moves on, and by the next {@link #flush} has the entry's value or NULL at that position of the target. */
    void copyTo(int destination) {
        requireEntry();
        copyTo(destination, 1);
    }

    /** The same for {@code count} entries, which are loaded. */
    void copyTo(int destination, int count) {
        for (int i = 0; i < count; i++) {
            sources[waiting + i] = position + i;
            destinations[waiting + i] = destination + i;
        }
        waiting += count;
        position += count;
    }

    /**
     * Reads whole rows into positions {@code from} to {@code to - 1} of an outermost list whose elements are this leaf, and which is
     * not NULL from that {@code definition} level on.
     */
    void readLists(int definition, ListVector lists, int from, int to) {
        // Until the last loop, the views hold where each list ends and its last definition level.
        int[] ends = lists.starts();
        int[] definitions = lists.lengths();
        int start = lists.usedElements();
        int row = from - 1;
        // A last row may go on in the entries that are not loaded yet.
        while (row < to - 1 || repetition() != 0) {
            requireEntry();
            row = markRows(definition, row, to - 1, lists.usedElements(), ends, definitions);
            target.scatter(
                    Objects.requireNonNull(values),
                    sources,
                    Selection.first(waiting).rows(),
                    lists.allocateStretch(waiting),
                    waiting);
            waiting = 0;
        }
        for (row = from; row < to; row++) {
            if (definitions[row] < definition) {
                lists.setNull(row);
            }
            int end = ends[row];
            lists.starts()[row] = start;
            lists.lengths()[row] = end - start;
            start = end;
        }
    }

    /**
     * Passes the loaded entries up to the end of {@code lastRow}, and returns the row that it is in. Those that are elements are left
     * {@link #waiting}. No branch depends on a list's length, which a processor cannot predict.
     */
    private int markRows(int definition, int startedRow, int lastRow, int used, int[] ends, int[] rowDefinitions) {
        int[] repetitions = levels.repetitions;
        int[] definitions = levels.definitions;
        int row = startedRow;
        int count = 0;
        int entry = position;
        for (; entry < size; entry++) {
            int next = row + ((repetitions[entry] - 1) >>> 31);
            if (next > lastRow) {
                break;
            }
            row = next;
            sources[count] = entry;
            count += (definition - definitions[entry]) >>> 31;
            ends[row] = used + count;
            rowDefinitions[row] = definitions[entry];
        }
        position = entry;
        waiting = count;
        return row;
    }

    void flush() {
        if (waiting > 0) {
            target.scatter(Objects.requireNonNull(values), sources, destinations, 0, waiting);
            waiting = 0;
        }
    }

    private void requireEntry() {
        if (position == size && !load()) {
            throw PageException.corrupt("a chunk ends before its rows do");
        }
    }

    private boolean load() {
        flush();
        Checkpoint.tick();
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
