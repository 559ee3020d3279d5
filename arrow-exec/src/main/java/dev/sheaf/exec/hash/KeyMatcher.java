package dev.sheaf.exec.hash;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import dev.sheaf.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** Checks, a column at a time, whether keys equal the stored keys that their hashes led to. NULL equals NULL. */
final class KeyMatcher {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Stored strings of this size stay in the processor's cache. */
    private static final int CACHED_BYTES = 1 << 22;

    private final boolean[] differs = new boolean[Batch.CAPACITY];
    private final Selection present = new Selection();

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads of fetch().
    private int fetched;

    /** Writes to {@code mismatches} each row {@code r} whose key is not row {@code candidates[r]} of {@code stored}. */
    void findMismatches(
            Vector[] keys,
            List<DataType> types,
            RowBuffer stored,
            int[] candidates,
            Selection rows,
            Selection mismatches) {
        boolean any = false;
        for (int i = 0; i < keys.length; i++) {
            any |= markDifferences(keys[i], types.get(i), stored.column(i), candidates, rows);
        }
        int count = 0;
        for (int i = 0; any && i < rows.count(); i++) {
            int row = rows.rows()[i];
            if (differs[row]) {
                differs[row] = false;
                mismatches.rows()[count++] = row;
            }
        }
        mismatches.setCount(count);
    }

    private boolean markDifferences(Vector key, DataType type, FlatVector stored, int[] candidates, Selection rows) {
        if (!key.mayHaveNulls() && !stored.mayHaveNulls()) {
            return markValues(key, type, stored, candidates, rows);
        }
        boolean any = markNulls(key.base(), key.ids(), stored, candidates, rows);
        return markValues(key, type, stored, candidates, present) || any;
    }

    /** Marks the rows that are NULL on one side only, and leaves in {@link #present} those that are NULL on neither. */
    private boolean markNulls(FlatVector key, int[] ids, FlatVector stored, int[] candidates, Selection selection) {
        boolean any = false;
        int[] rows = selection.rows();
        int[] kept = present.rows();
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            boolean isNull = key.isNull(ids[row]);
            boolean storedIsNull = stored.isNull(candidates[row]);
            differs[row] |= isNull ^ storedIsNull;
            any |= isNull ^ storedIsNull;
            kept[count] = row;
            count += isNull || storedIsNull ? 0 : 1;
        }
        present.setCount(count);
        return any;
    }

    private boolean markValues(Vector key, DataType type, FlatVector stored, int[] candidates, Selection rows) {
        if (key.base() instanceof BytesVector left) {
            return markBytes(left, key.ids(), (BytesVector) stored, candidates, rows);
        }
        if (!(key.base() instanceof FixedVector left)) {
            return markAny(key.base(), key.ids(), type, stored, candidates, rows);
        }
        FixedVector right = (FixedVector) stored;
        boolean areNarrowIntegers = type.comparesAsInteger() && !left.isWide() && !right.isWide();
        return areNarrowIntegers
                ? markIntegers(left.values(), key.ids(), right.values(), candidates, rows)
                : markAny(left, key.ids(), type, stored, candidates, rows);
    }

    private boolean markIntegers(long[] values, int[] ids, long[] stored, int[] candidates, Selection selection) {
        long differences = 0;
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            differences |= values[ids[rows[i]]] ^ stored[candidates[rows[i]]];
        }
        for (int i = 0; differences != 0 && i < selection.count(); i++) {
            differs[rows[i]] |= values[ids[rows[i]]] != stored[candidates[rows[i]]];
        }
        return differences != 0;
    }

    private boolean markBytes(BytesVector key, int[] ids, BytesVector stored, int[] candidates, Selection selection) {
        if (stored.usedBytes() > CACHED_BYTES) {
            fetched += fetch(stored, candidates, selection);
        }
        boolean any = false;
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int length = key.lengths()[ids[row]];
            boolean different = length != stored.lengths()[candidates[row]]
                    || differ(
                            key.data(),
                            key.starts()[ids[row]],
                            stored.data(),
                            stored.starts()[candidates[row]],
                            length);
            differs[row] |= different;
            any |= different;
        }
        return any;
    }

    /**
     * Reads both ends of each candidate. This loop's cache misses overlap, where those of a comparison, with its branches on
     * the length, come one after the other.
     */
    private static int fetch(BytesVector stored, int[] candidates, Selection selection) {
        byte[] data = stored.data();
        int[] starts = stored.starts();
        int[] lengths = stored.lengths();
        int[] rows = selection.rows();
        int sum = 0;
        for (int i = 0; i < selection.count(); i++) {
            int candidate = candidates[rows[i]];
            int last = Math.max(0, starts[candidate] + lengths[candidate] - 1);
            sum += data[last] + data[Math.min(starts[candidate], last)];
        }
        return sum;
    }

    /** Most keys are a few words long, and then this is quicker than {@code Arrays.equals}. */
    private static boolean differ(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        long differences = 0;
        if (length < Long.BYTES) {
            for (int i = 0; i < length; i++) {
                differences |= left[leftStart + i] ^ right[rightStart + i];
            }
            return differences != 0;
        }
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            differences |= (long) WORDS.get(left, leftStart + i) ^ (long) WORDS.get(right, rightStart + i);
        }
        return differences != 0
                || (long) WORDS.get(left, leftStart + last) != (long) WORDS.get(right, rightStart + last);
    }

    private boolean markAny(
            FlatVector key, int[] ids, DataType type, FlatVector stored, int[] candidates, Selection selection) {
        boolean any = false;
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            boolean different = ValueOrder.compare(type, key, ids[row], stored, candidates[row]) != 0;
            differs[row] |= different;
            any |= different;
        }
        return any;
    }
}
