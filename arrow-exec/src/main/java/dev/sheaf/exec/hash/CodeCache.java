package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the group of each combination of {@link KeyCodes}, so that a key is hashed and compared once for as long as the
 * codes keep their meaning. Few possible combinations index an array. More go through {@link SparseCodes} first, if that
 * spares the hashing of strings and combinations do repeat.
 */
final class CodeCache {
    private static final int MAX_COMBINATIONS = 1 << 22;

    /** The cache takes at most one part in this many of the memory limit. */
    private static final long BUDGET_PARTS = 64;

    /** Emptying the cache pays once the rows seen under its layout are this fraction of its size. */
    private static final int ENTRIES_PER_ROW = 16;

    /** The most that a sparse combination takes, in entries of the array. */
    private static final int ENTRIES_PER_SPARSE = 16;

    private final int width;
    private final MemoryReservation memory;
    private final MemoryReservation sparseMemory;
    private final long maxCombinations;
    private final KeyCodes keyCodes;
    private final Selection misses = new Selection();
    private int[] codes = {};
    private int[] groups = {};
    private int version;

    /** The entries of {@link #groups} that belong to this version. */
    private int validEntries;

    private long rowsOfVersion;
    private @Nullable SparseCodes sparse;
    private boolean sparsePays;
    private long sparseRows;
    private long sparseMisses;

    CodeCache(List<DataType> types, MemoryReservation memory) {
        this.width = types.size();
        this.memory = memory;
        this.sparseMemory = memory.child();
        this.maxCombinations = Math.min(MAX_COMBINATIONS, memory.budgetLimit() / (BUDGET_PARTS * Integer.BYTES));
        this.keyCodes = new KeyCodes(types, memory);
        this.sparsePays = width > 1
                && types.stream().anyMatch(DataType::isBytes)
                && maxCombinations / ENTRIES_PER_SPARSE > Batch.CAPACITY;
    }

    /**
     * Writes the known groups to {@code ids}, and returns one row for each unknown combination, or null if these keys have
     * no codes.
     */
    @Nullable
    Selection lookUp(Vector[] keys, Selection rows, int[] ids) {
        if (!keyCodes.fit(keys, rows)) {
            return null;
        }
        if (version != keyCodes.version()) {
            version = keyCodes.version();
            rowsOfVersion = 0;
            forget();
        }
        rowsOfVersion += rows.count();
        long combinations = keyCodes.combinations();
        if (combinations <= Math.min(maxCombinations, rowsOfVersion * ENTRIES_PER_ROW)) {
            codes = keyCodes.combine(keys, 0, width, rows);
            extendTo((int) combinations);
        } else if (combinations <= maxCombinations || !numberSparsely(keys, rows)) {
            return null;
        }
        return read(rows, ids) < 0 ? firstOfEachUnknown(rows, ids) : misses.setCount(0);
    }

    private boolean numberSparsely(Vector[] keys, Selection rows) {
        // The first batch of a version is left out, since some inputs bring a new one with every batch.
        if (!sparsePays || rowsOfVersion == rows.count()) {
            return false;
        }
        // Each entry of a dictionary has to be met once or twice before any hit can be expected.
        long patience = 2L * IntStream.range(0, width).map(keyCodes::size).max().orElseThrow() + 4 * Batch.CAPACITY;
        boolean isFull = validEntries > maxCombinations / ENTRIES_PER_SPARSE;
        sparsePays = sparseMisses < sparseRows / 2 || (sparseMisses < patience && !isFull);
        if (isFull || !sparsePays) {
            forget();
            return false;
        }
        sparse = sparse == null ? new SparseCodes(keyCodes, width, sparseMemory) : sparse;
        codes = sparse.number(keys, rows);
        sparseRows += rows.count();
        sparseMisses += sparse.size() - validEntries;
        extendTo(sparse.size());
        return true;
    }

    private void forget() {
        validEntries = 0;
        sparse = null;
        sparseMemory.close();
    }

    private void extendTo(int entries) {
        groups = memory.grow(groups, entries);
        Arrays.fill(groups, validEntries, entries, KeyTable.ABSENT);
        validEntries = entries;
    }

    /** Takes the groups of the rows that the last {@link #lookUp} returned, and writes those of all its rows. */
    void complete(Selection rows, int[] ids) {
        for (int i = 0; i < misses.count(); i++) {
            int row = misses.rows()[i];
            groups[codes[row]] = ids[row];
        }
        read(rows, ids);
    }

    /** Returns a negative number if any group is unknown. */
    private int read(Selection rows, int[] ids) {
        return rows.isDense()
                ? readDense(groups, codes, rows.count(), ids)
                : readSparse(groups, codes, rows.rows(), rows.count(), ids);
    }

    private static int readDense(int[] groups, int[] codes, int count, int[] ids) {
        int signs = 0;
        for (int row = 0; row < count; row++) {
            int group = groups[codes[row]];
            ids[row] = group;
            signs |= group;
        }
        return signs;
    }

    private static int readSparse(int[] groups, int[] codes, int[] rows, int count, int[] ids) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int group = groups[codes[row]];
            ids[row] = group;
            signs |= group;
        }
        return signs;
    }

    private Selection firstOfEachUnknown(Selection selection, int[] ids) {
        int[] rows = selection.rows();
        int[] missed = misses.rows();
        int unknown = 0;
        for (int i = 0; i < selection.count(); i++) {
            missed[unknown] = rows[i];
            unknown += ids[rows[i]] >>> 31;
        }
        int count = 0;
        for (int i = 0; i < unknown; i++) {
            int code = codes[missed[i]];
            missed[count] = missed[i];
            count += groups[code] >>> 31;
            // It keeps later rows from being listed until the real group takes its place.
            groups[code] = 0;
        }
        return misses.setCount(count);
    }
}
