package dev.sheaf.exec.hash;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/**
 * Finds the rows whose key is plainly that of the row before: the same entry of a string vector, or the same bits. A join
 * repeats a probe row for each of its matches, as sorted times do their hour, and such a run needs hashing only once.
 */
final class KeyRuns {
    /** After a batch with few repeats, this many are not looked at. */
    private static final int PAUSE = 32;

    private final Selection heads = new Selection();

    /** By index into the selection: 1 where a run starts. */
    private final int[] starts = new int[Batch.CAPACITY];

    private int pause;

    /** The first row of each run, or {@code rows} itself where runs are short. */
    Selection heads(Vector[] keys, Selection rows) {
        if (pause > 0 || rows.isEmpty()) {
            pause = Math.max(0, pause - 1);
            return rows;
        }
        Arrays.fill(starts, 1, rows.count(), 0);
        starts[0] = 1;
        for (Vector key : keys) {
            markChanges(key, rows);
        }
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            heads.rows()[count] = rows.rows()[i];
            count += starts[i];
        }
        if (count > rows.count() / 2) {
            pause = PAUSE;
            return rows;
        }
        return heads.setCount(count);
    }

    private void markChanges(Vector key, Selection selection) {
        int[] rows = selection.rows();
        int[] ids = key.ids();
        if (key.base() instanceof FixedVector base && !base.isWide()) {
            long[] values = base.values();
            for (int i = 1; i < selection.count(); i++) {
                int id = ids[rows[i]];
                int before = ids[rows[i - 1]];
                starts[i] |= values[id] != values[before] || base.isNull(id) != base.isNull(before) ? 1 : 0;
            }
        } else {
            for (int i = 1; i < selection.count(); i++) {
                starts[i] |= ids[rows[i]] != ids[rows[i - 1]] ? 1 : 0;
            }
        }
    }

    /** Gives every row the group of its run's head. */
    void spread(Selection selection, int[] groups) {
        int[] rows = selection.rows();
        int[] first = heads.rows();
        int run = -1;
        for (int i = 0; i < selection.count(); i++) {
            run += starts[i];
            groups[rows[i]] = groups[first[run]];
        }
    }
}
