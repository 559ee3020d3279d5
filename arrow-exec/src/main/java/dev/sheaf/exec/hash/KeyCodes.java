package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key a small code without reading its value's bytes: its dictionary id, its {@link StableCodes stable code}, or its offset in a window of integers.
 * Codes combine as digits do. With a flag of 3 entries and years 1992 to 1998, a row is {@code flagId * 7 + (year - 1992)}.
 */
final class KeyCodes {
    private static final int MAX_WINDOW = 1 << 22;

    /** Fewer combinations are looked up again in each row group sooner than every row is translated. */
    private static final int MIN_TO_TRANSLATE = 1024;

    private static final long WINDOW = -1;
    private static final int[] ZEROS = new int[Batch.CAPACITY];

    private final List<DataType> types;
    private final MemoryReservation memory;
    private final Code[] layout;
    private final @Nullable StableCodes[] stable;
    private final int[] combined = new int[Batch.CAPACITY];
    private final Selection present = new Selection();
    private int version;
    private boolean hopeless;

    /**
     * A key's codes are below {@code size}: ids of dictionary {@code generation}, or offsets from {@code min}. A window
     * that has met a NULL has one more code for it, the last.
     */
    private record Code(long generation, long min, int size, boolean hasNull) {}

    KeyCodes(List<DataType> types, MemoryReservation memory) {
        this.memory = memory;
        this.stable = new StableCodes[types.size()];
        this.types = types;
        this.layout = new Code[types.size()];
    }

    /** Changes whenever codes come to mean other values: a dictionary is replaced, or a window widens. */
    int version() {
        return version;
    }

    /** Adapts to a batch, and returns whether all its keys have codes. The other methods then describe that batch. */
    boolean fit(Vector[] keys, Selection rows) {
        boolean translates = keys.length > 1 && entryCombinations(keys) > MIN_TO_TRANSLATE;
        for (int i = 0; i < keys.length; i++) {
            Code code = hopeless ? null : codeOf(keys, i, rows, translates);
            if (code == null) {
                return false;
            }
            if (!code.equals(layout[i])) {
                layout[i] = code;
                version++;
            }
        }
        return true;
    }

    int size(int key) {
        return layout[key].size();
    }

    /** At most {@link Integer#MAX_VALUE}, which stands for any more. */
    long combinations() {
        long combinations = 1;
        for (Code code : layout) {
            combinations = Math.min(combinations * code.size(), Integer.MAX_VALUE);
        }
        return combinations;
    }

    /** Each row's combination of keys {@code from} to {@code to - 1}, which must fit an int. Valid until the next call. */
    int[] combine(Vector[] keys, int from, int to, Selection rows) {
        int[] soFar = ZEROS;
        for (int i = from; i < to; i++) {
            Code code = layout[i];
            StableCodes values = stable[i];
            if (code.size() <= 1) {
                continue;
            }
            if (code.generation() == WINDOW) {
                addOffsets(soFar, (FixedVector) keys[i].base(), keys[i].ids(), code, rows);
                soFar = combined;
            } else if (values != null && values.generation() == code.generation()) {
                addTranslated(soFar, values.codeOfEntry(), keys[i].ids(), code.size(), rows);
                soFar = combined;
            } else if (i == from) {
                soFar = keys[i].ids();
            } else {
                addIds(soFar, keys[i].ids(), code.size(), rows);
                soFar = combined;
            }
        }
        return soFar;
    }

    private static double entryCombinations(Vector[] keys) {
        double combinations = 1;
        for (Vector key : keys) {
            combinations *= hasGeneration(key) ? ((DictionaryVector) key).size() : 1;
        }
        return combinations;
    }

    private @Nullable Code codeOf(Vector[] keys, int index, Selection rows, boolean translates) {
        Vector key = keys[index];
        if (hasGeneration(key)) {
            DictionaryVector dictionary = (DictionaryVector) key;
            if (translates && dictionary.size() <= StableCodes.MAX_ENTRIES && !sharesIds(keys, index, keys.length)) {
                StableCodes values =
                        Objects.requireNonNullElseGet(stable[index], () -> new StableCodes(types.get(index), memory));
                stable[index] = values;
                if (values.translate(dictionary, rows)) {
                    return new Code(values.generation(), 0, values.bound(), false);
                }
            }
            return new Code(dictionary.generation(), 0, sharesIds(keys, index, index) ? 1 : dictionary.size(), false);
        }
        if (key.base() instanceof FixedVector base && types.get(index).comparesAsInteger() && !base.isWide()) {
            return widen(layout[index], key, rows);
        }
        return null;
    }

    private static boolean hasGeneration(Vector key) {
        return key instanceof DictionaryVector dictionary && dictionary.generation() != DictionaryVector.TRANSIENT;
    }

    /** Columns of one join's build side share their ids, so the first of them determines the rest. */
    @SuppressWarnings("ReferenceEquality") // It is the very same array that matters.
    private static boolean sharesIds(Vector[] keys, int index, int end) {
        for (int i = 0; i < end; i++) {
            if (i != index && hasGeneration(keys[i]) && keys[i].ids() == keys[index].ids()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Code widen(@Nullable Code before, Vector key, Selection all) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        Selection selection = present.withoutNulls(all, key);
        boolean hasNull = selection.count() < all.count();
        if (before != null && before.generation() == WINDOW) {
            min = before.min();
            max = min + before.size() - (before.hasNull() ? 2 : 1);
            hasNull |= before.hasNull();
        }
        long[] values = ((FixedVector) key.base()).values();
        int[] ids = key.ids();
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            min = Math.min(min, values[ids[rows[i]]]);
            max = Math.max(max, values[ids[rows[i]]]);
        }
        if (min > max) {
            // No value has said yet where the window lies.
            return null;
        }
        hopeless = Long.compareUnsigned(max - min, MAX_WINDOW) >= 0;
        return hopeless ? null : new Code(WINDOW, min, (int) (max - min) + (hasNull ? 2 : 1), hasNull);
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

    private void addTranslated(int[] before, int[] codeOfEntry, int[] ids, int size, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            combined[row] = before[row] * size + codeOfEntry[ids[row]];
        }
    }

    private void addOffsets(int[] before, FixedVector base, int[] ids, Code window, Selection selection) {
        long[] values = base.values();
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int offset = base.isNull(ids[row]) ? window.size() - 1 : (int) (values[ids[row]] - window.min());
            combined[row] = before[row] * window.size() + offset;
        }
    }
}
