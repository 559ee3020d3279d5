package dev.sheaf.physical.join;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One worker's view of a join's build columns: row {@code r} is build row {@code buildRows[r]}. No value is copied, so a
 * column is read only if something uses it.
 */
final class BuildColumns {
    private static final int BYTE_VALUES = 1 << Byte.SIZE;

    private final List<Stored> stored;
    private final int[] buildRows;
    private final Vector[] columns;

    /**
     * A column as all workers share it.
     *
     * @param entryIds null if each build row is its own entry, so that the column shares its ids with the others, which
     *     grouping profits from
     */
    record Stored(
            FlatVector entries,
            int size,
            long generation,
            @Nullable EntryIds entryIds) {}

    @FunctionalInterface
    interface EntryIds {
        /** Writes the entry of {@code buildRows[r]} to {@code ids[r]}, for each selected row {@code r}. */
        void lookUp(int[] buildRows, Selection selection, int[] ids);
    }

    BuildColumns(List<Stored> stored, int[] buildRows) {
        this.stored = stored;
        this.buildRows = buildRows;
        this.columns = stored.stream()
                .map(column -> new DictionaryVector(
                        column.entries(),
                        column.size(),
                        column.generation(),
                        column.entryIds() == null ? buildRows : new int[Batch.CAPACITY]))
                .toArray(Vector[]::new);
    }

    static List<Stored> forOnePass(CollectedRows build) {
        return store(build, () -> DictionaryVector.TRANSIENT, (ids, _) -> wide(ids));
    }

    /** Probes read the ids in random order, so they are made small enough to stay in cache where that is possible. */
    static List<Stored> forProbing(CollectedRows build, MemoryReservation memory) {
        return store(build, DictionaryVector::nextGeneration, (ids, entries) -> {
            if (entries == build.size() && IntStream.range(0, entries).allMatch(row -> ids[row] == row)) {
                return null;
            }
            return entries <= BYTE_VALUES ? narrow(ids, memory.bytes(build.size())) : wide(ids);
        });
    }

    private static List<Stored> store(
            CollectedRows build, LongSupplier generations, BiFunction<long[], Integer, @Nullable EntryIds> entryIds) {
        var columns = new ArrayList<Stored>();
        for (int i = 0; i < build.rows().width(); i++) {
            FlatVector values = build.rows().column(i);
            RowBuffer entries = build.entries().get(i);
            columns.add(
                    entries == null
                            ? new Stored(values, build.size(), generations.getAsLong(), null)
                            : new Stored(
                                    entries.column(0),
                                    entries.size(),
                                    generations.getAsLong(),
                                    entryIds.apply(((FixedVector) values).values(), entries.size())));
        }
        return columns;
    }

    private static EntryIds wide(long[] entryOfRow) {
        return (buildRows, selection, ids) -> {
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                ids[rows[i]] = (int) entryOfRow[buildRows[rows[i]]];
            }
        };
    }

    private static EntryIds narrow(long[] wideIds, byte[] entryOfRow) {
        for (int row = 0; row < entryOfRow.length; row++) {
            entryOfRow[row] = (byte) wideIds[row];
        }
        return (buildRows, selection, ids) -> {
            if (selection.isDense()) {
                for (int row = 0; row < selection.count(); row++) {
                    ids[row] = entryOfRow[buildRows[row]] & 0xFF;
                }
                return;
            }
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                ids[rows[i]] = entryOfRow[buildRows[rows[i]]] & 0xFF;
            }
        };
    }

    /** The columns, valid at {@code selection}, where the build rows have been filled in. */
    Vector[] at(Selection selection) {
        for (int i = 0; i < columns.length; i++) {
            EntryIds entryIds = stored.get(i).entryIds();
            if (entryIds != null) {
                entryIds.lookUp(buildRows, selection, columns[i].ids());
            }
        }
        return columns;
    }
}
