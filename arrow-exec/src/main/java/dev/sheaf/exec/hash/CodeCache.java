package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the group of each combination of keys while the combinations are few enough to index an array.
 *
 * <p>Each key gives a small code: its dictionary id, or its offset in a window of integers. With a flag of 3 entries
 * and years 1992 to 1998, a row's combination is {@code flagId * 7 + (year - 1992)}. The cache empties when a
 * dictionary changes or a window widens.
 */
final class CodeCache {
    private static final int MAX_COMBINATIONS = 1 << 22;

    /** The cache takes at most one part in this many of the memory limit. */
    private static final long BUDGET_PARTS = 64;
    /** Emptying the cache pays once the rows seen under its layout are this fraction of its size. */
    private static final int ENTRIES_PER_ROW = 16;

    private static final long WINDOW = -1;
    private static final int[] ZEROS = new int[Batch.CAPACITY];

    private final List<DataType> types;
    private final MemoryReservation memory;
    private final long maxCombinations;
    private final Code[] layout;
    private final int[] combined = new int[Batch.CAPACITY];
    private final Selection misses = new Selection();
    private int[] codes = combined;
    private int[] groups = {};
    private boolean valid;
    private boolean hopeless;
    private long rowsSeen;

    /** A key's codes are below {@code size}: ids of dictionary {@code generation}, or offsets from {@code min}. */
    private record Code(long generation, long min, int size) {}

    CodeCache(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        this.maxCombinations = Math.min(MAX_COMBINATIONS, memory.budgetLimit() / (BUDGET_PARTS * Integer.BYTES));
        this.layout = new Code[types.size()];
    }

    /**
     * Writes the known groups to {@code ids}, and returns one row for each unknown combination, or null if these keys have
     * no codes.
     */
    @Nullable
    Selection lookUp(Vector[] keys, Selection rows, int[] ids) {
        long combinations = hopeless ? Long.MAX_VALUE : updateLayout(keys, rows);
        rowsSeen += rows.count();
        if (combinations > maxCombinations || combinations > rowsSeen * ENTRIES_PER_ROW) {
            return null;
        }
        if (!valid) {
            groups = memory.grow(groups, combinations);
            Arrays.fill(groups, 0, (int) combinations, KeyTable.ABSENT);
            valid = true;
        }
        codes = codesOf(keys, rows);
        return read(rows, ids) < 0 ? firstOfEachUnknown(rows) : misses.setCount(0);
    }

    private int[] codesOf(Vector[] keys, Selection rows) {
        int[] soFar = ZEROS;
        for (int i = 0; i < keys.length; i++) {
            if (layout[i].generation() == WINDOW) {
                addOffsets(soFar, ((FixedVector) keys[i].base()).values(), keys[i].ids(), layout[i], rows);
                soFar = combined;
            } else if (i == 0) {
                soFar = keys[i].ids();
            } else if (layout[i].size() > 1) {
                addIds(soFar, keys[i].ids(), layout[i].size(), rows);
                soFar = combined;
            }
        }
        return soFar;
    }

    /** Takes the groups of the rows that the last {@link #lookUp} returned, and writes those of all its rows. */
    void complete(Selection rows, int[] ids) {
        for (int i = 0; i < misses.count(); i++) {
            int row = misses.rows()[i];
            groups[codes[row]] = ids[row];
        }
        read(rows, ids);
    }

    private long updateLayout(Vector[] keys, Selection rows) {
        long combinations = 1;
        for (int i = 0; i < keys.length; i++) {
            Code code = codeOf(keys, i, rows);
            if (code == null) {
                return Long.MAX_VALUE;
            }
            if (!code.equals(layout[i])) {
                layout[i] = code;
                valid = false;
                rowsSeen = 0;
            }
            combinations = Math.min(combinations * code.size(), Integer.MAX_VALUE);
        }
        return combinations;
    }

    private @Nullable Code codeOf(Vector[] keys, int index, Selection rows) {
        Vector key = keys[index];
        if (hasGeneration(key)) {
            DictionaryVector dictionary = (DictionaryVector) key;
            return new Code(dictionary.generation(), 0, sharesIds(keys, index) ? 1 : dictionary.size());
        }
        if (key.base() instanceof FixedVector base
                && types.get(index).comparesAsInteger()
                && !base.isWide()
                && !base.mayHaveNulls()) {
            return widen(layout[index], base.values(), key.ids(), rows);
        }
        return null;
    }

    private static boolean hasGeneration(Vector key) {
        return key instanceof DictionaryVector dictionary && dictionary.generation() != DictionaryVector.TRANSIENT;
    }

    /** Columns of one join's build side share their ids, so the first of them determines the rest. */
    @SuppressWarnings("ReferenceEquality") // It is the very same array that matters.
    private static boolean sharesIds(Vector[] keys, int index) {
        for (int i = 0; i < index; i++) {
            if (hasGeneration(keys[i]) && keys[i].ids() == keys[index].ids()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Code widen(@Nullable Code before, long[] values, int[] ids, Selection selection) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        if (before != null && before.generation() == WINDOW) {
            min = before.min();
            max = min + before.size() - 1;
        }
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            min = Math.min(min, values[ids[rows[i]]]);
            max = Math.max(max, values[ids[rows[i]]]);
        }
        hopeless = Long.compareUnsigned(max - min, MAX_COMBINATIONS) >= 0;
        return hopeless ? null : new Code(WINDOW, min, (int) (max - min) + 1);
    }

    private void addIds(int[] before, int[] ids, int size, Selection selection) {
        // Computing every position is vectorized, and so quicker than picking all but a few.
        if (selection.count() * 4 > selection.end()) {
            addIdsDense(before, ids, size, selection.end(), combined);
            return;
        }
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            combined[row] = before[row] * size + ids[row];
        }
    }

    private static void addIdsDense(int[] before, int[] ids, int size, int end, int[] combined) {
        for (int row = 0; row < end; row++) {
            combined[row] = before[row] * size + ids[row];
        }
    }

    private void addOffsets(int[] before, long[] values, int[] ids, Code window, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            combined[row] = before[row] * window.size() + (int) (values[ids[row]] - window.min());
        }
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

    private Selection firstOfEachUnknown(Selection selection) {
        int[] rows = selection.rows();
        int[] missed = misses.rows();
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int code = codes[rows[i]];
            int isUnknown = groups[code] >>> 31;
            missed[count] = rows[i];
            count += isUnknown;
            // ABSENT becomes 0, which keeps later rows from being listed until the real group takes its place.
            groups[code] += isUnknown;
        }
        return misses.setCount(count);
    }
}
