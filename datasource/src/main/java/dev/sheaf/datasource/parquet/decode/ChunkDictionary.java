package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.StoredConversion;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;

/**
 * The dictionary of a column's current chunk, and the ids of the current batch. It gets a NULL entry only when the
 * chunk needs one, so that kernels can tell from {@code mayHaveNulls} that there is nothing to check.
 */
final class ChunkDictionary {
    private final LeafColumn column;
    private final MemoryReservation memory;
    private final FlatVector stored;
    private final FlatVector entries;
    private final int[] ids;
    private final TextCheck text;

    /** The entries that the file has. The NULL entry comes after them. */
    private int size;

    private DictionaryVector vector;

    ChunkDictionary(LeafColumn column, MemoryReservation memory) {
        this.column = column;
        this.memory = memory;
        stored = column.allocateStored(0, memory);
        entries = column.conversion() == StoredConversion.NONE ? stored : FlatVector.allocate(column.type(), 0, memory);
        text = new TextCheck(column);
        ids = memory.ints(Batch.CAPACITY);
        vector = newGeneration(0);
    }

    /** Replaces the entries. {@code expectNulls} spares a second generation at the first NULL. */
    void load(PageValues values, int count, boolean expectNulls) {
        stored.reset();
        stored.ensureCapacity(count + 1L);
        values.readRange(0, count, stored, 0);
        text.check(stored, count);
        if (column.conversion() != StoredConversion.NONE) {
            convert(count);
        }
        size = count;
        vector = newGeneration(count);
        if (expectNulls) {
            addNullEntry();
        }
    }

    private void convert(int count) {
        entries.reset();
        entries.ensureCapacity(count + 1L);
        int[] positions = memory.ints(count);
        Arrays.setAll(positions, position -> position);
        column.conversion().apply(stored, positions, 0, count, entries);
        memory.releaseArray(count, Integer.BYTES);
    }

    private void addNullEntry() {
        entries.setNull(size);
        vector = newGeneration(size + 1);
    }

    private DictionaryVector newGeneration(int entryCount) {
        return new DictionaryVector(entries, entryCount, DictionaryVector.nextGeneration(), ids);
    }

    /** Sets the ids of the picked positions, the NULL ones included. */
    void readIds(RunDecoder runs, Picks picks) {
        if (!picks.isEmpty()) {
            runs.read(picks, ids);
            // Once the NULLs between consecutive values have a valid id too, the vectorized check serves.
            for (int i = 0; picks.areConsecutive() && i < picks.nullCount; i++) {
                ids[picks.nullPositions[i]] = 0;
            }
            boolean areValid = (picks.isDense() || picks.areConsecutive())
                    ? areBelow(size, ids, picks.firstPosition(), picks.lastPosition() + 1)
                    : areBelow(size, ids, picks);
            if (!areValid) {
                throw PageException.corrupt("a page points past the " + size + " entries of its dictionary");
            }
        }
        if (picks.nullCount > 0 && !entries.mayHaveNulls()) {
            addNullEntry();
        }
        for (int i = 0; i < picks.nullCount; i++) {
            ids[picks.nullPositions[i]] = size;
        }
    }

    /** Gathers signs instead of branching, so that the loop is vectorized. */
    private static boolean areBelow(int size, int[] ids, int from, int to) {
        int last = size - 1;
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= ids[i] | (last - ids[i]);
        }
        return signs >= 0;
    }

    private static boolean areBelow(int size, int[] ids, Picks picks) {
        int[] positions = picks.positions;
        int signs = 0;
        for (int i = picks.from; i < picks.to; i++) {
            int id = ids[positions[i]];
            signs |= id | (size - 1 - id);
        }
        return signs >= 0;
    }

    DictionaryVector vector() {
        return vector;
    }
}
