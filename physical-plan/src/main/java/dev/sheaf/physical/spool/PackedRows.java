package dev.sheaf.physical.spool;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.ScanReader;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the few rows that each of several batches has for the same readers into one full batch without gaps. Each
 * reader's pipeline then runs a fraction as often, on dense loops, and touches a fraction of the cache lines.
 *
 * <p>A small dictionary is copied under its own generation, and columns that shared their ids still do. Other fixed-width
 * columns become flat. Other strings cost too much to copy, so a batch that has them is not packed.
 *
 * <p>For each batch: {@link #startBatch}, {@link #offer} every reader's columns, empty this unless {@link #canAppend}, and {@link #append}.
 */
final class PackedRows {
    static final int MOST_ROWS_WORTH_PACKING = Batch.CAPACITY / 3;

    private static final int MOST_ENTRIES = 2 * Batch.CAPACITY;

    private final MemoryReservation memory;
    private final List<Column> columns;
    private final Column[][] columnsOfReader;
    private int size;

    private final class Column {
        final DataType type;
        final RowBuffer entries;
        final FlatVector values;
        long generation = DictionaryVector.TRANSIENT;
        int[] ids = {};

        /** The column that gathers the ids, which may be this one; null if it is flat. */
        @Nullable
        Column idOwner;

        /** Of the current batch; null if no admitted reader has it. */
        @Nullable
        Vector offered;

        Column(DataType type) {
            this.type = type;
            this.entries = new RowBuffer(List.of(type), 0, memory);
            this.values = FlatVector.allocate(type, 0, memory);
        }

        @Nullable
        DictionaryVector smallDictionary() {
            return offered instanceof DictionaryVector dictionary
                            && dictionary.generation() != DictionaryVector.TRANSIENT
                            && dictionary.size() <= MOST_ENTRIES
                    ? dictionary
                    : null;
        }

        @SuppressWarnings("ReferenceEquality") // It is the very same array that matters.
        boolean sharesIds(@Nullable Column other) {
            DictionaryVector own = smallDictionary();
            DictionaryVector others = other == null ? null : other.smallDictionary();
            return own != null && others != null && own.ids() == others.ids();
        }

        boolean keepsItsForm() {
            DictionaryVector dictionary = smallDictionary();
            return dictionary == null
                    ? offered == null || idOwner == null
                    : dictionary.generation() == generation && sharesIds(idOwner);
        }

        void chooseForm() {
            DictionaryVector dictionary = smallDictionary();
            idOwner = null;
            values.reset();
            if (dictionary == null) {
                return;
            }
            if (dictionary.generation() != generation) {
                generation = DictionaryVector.TRANSIENT;
                entries.clear();
                new RowBuffer(new FlatVector[] {dictionary.base()}, dictionary.size())
                        .forEachSlice(0, dictionary.size(), (_, slice, rows) -> entries.append(slice, rows));
                generation = dictionary.generation();
            }
            for (int i = 0; idOwner == null; i++) {
                idOwner = sharesIds(columns.get(i)) ? columns.get(i) : null;
            }
            ids = memory.grow(ids, Batch.CAPACITY);
        }

        void append(Selection rows) {
            if (offered != null && idOwner == null) {
                values.ensureCapacity(Batch.CAPACITY);
                values.append(offered, rows, size);
            } else if (offered != null && equals(idOwner)) {
                gather(offered.ids(), rows.rows(), rows.count(), ids, size);
            }
        }

        Vector packed() {
            return idOwner == null
                    ? values
                    : new DictionaryVector(entries.column(0), entries.size(), generation, idOwner.ids);
        }
    }

    PackedRows(List<ScanReader> readers, MemoryReservation memory) {
        this.memory = memory;
        var distinct = new LinkedHashMap<BoundExpr, Column>();
        this.columnsOfReader = readers.stream()
                .map(reader -> reader.outputs().stream()
                        .map(output -> distinct.computeIfAbsent(output, _ -> new Column(output.type())))
                        .toArray(Column[]::new))
                .toArray(Column[][]::new);
        this.columns = List.copyOf(distinct.values());
    }

    private static void gather(int[] source, int[] rows, int count, int[] target, int offset) {
        for (int i = 0; i < count; i++) {
            target[offset + i] = source[rows[i]];
        }
    }

    void startBatch() {
        for (Column column : columns) {
            column.offered = null;
        }
    }

    /** A reader that is left out of one batch must be left out until this is emptied. */
    void offer(int reader, Vector[] outputs) {
        for (int i = 0; i < outputs.length; i++) {
            columnsOfReader[reader][i].offered = outputs[i];
        }
    }

    boolean canAppend(Selection rows) {
        for (Column column : columns) {
            if (!column.keepsItsForm()) {
                return false;
            }
        }
        return size + rows.count() <= Batch.CAPACITY;
    }

    /** Returns false, and takes nothing, if the batch is not worth copying. */
    boolean append(Selection rows) {
        for (Column column : columns) {
            if (column.offered != null && column.type.isBytes() && column.smallDictionary() == null) {
                return false;
            }
        }
        for (Column column : columns) {
            if (size == 0) {
                column.chooseForm();
            }
            column.append(rows);
        }
        size += rows.count();
        return true;
    }

    int size() {
        return size;
    }

    Vector[] outputs(int reader) {
        var outputs = new Vector[columnsOfReader[reader].length];
        Arrays.setAll(outputs, i -> columnsOfReader[reader][i].packed());
        return outputs;
    }

    void clear() {
        size = 0;
    }
}
