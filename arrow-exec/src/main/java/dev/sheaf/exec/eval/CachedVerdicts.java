package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/**
 * A predicate of one column that is neither volatile nor able to fail. Over a dictionary it is decided once per entry,
 * and a row then costs one byte's lookup, or nothing if all entries agree.
 */
final class CachedVerdicts implements RowFilter {
    /** Where at most one in this many entries passes, most groups of eight rows have none that does. */
    private static final int RARE = 32;

    private final RowFilter direct;
    private final DictionaryTracker tracker;
    private final MemoryReservation memory;
    private final Selection output;
    private byte[] verdicts = {};
    private int acceptedEntries;

    CachedVerdicts(int column, RowFilter direct, Workspace workspace) {
        this.direct = direct;
        tracker = new DictionaryTracker(column, workspace);
        memory = workspace.memory();
        output = workspace.selection();
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        DictionaryVector dictionary = tracker.worthwhileDictionary(columns, rows);
        if (dictionary == null) {
            return direct.select(columns, rows);
        }
        if (!tracker.isVisited()) {
            verdicts = memory.grow(verdicts, dictionary.size());
            Arrays.fill(verdicts, 0, dictionary.size(), (byte) 0);
            acceptedEntries = 0;
            tracker.visitEntries(dictionary, this::decide);
        }
        if (acceptedEntries == dictionary.size()) {
            return rows;
        }
        if (acceptedEntries == 0) {
            return output.setCount(0);
        }
        if (rows.isDense() && acceptedEntries * RARE <= dictionary.size()) {
            return output.setCount(selectRare(verdicts, dictionary.ids(), rows.count(), output.rows()));
        }
        return output.setCount(
                rows.isDense()
                        ? selectDense(verdicts, dictionary.ids(), rows.count(), output.rows())
                        : selectSparse(verdicts, dictionary.ids(), rows.rows(), rows.count(), output.rows()));
    }

    private void decide(Vector[] columns, Selection entries, int firstEntry) {
        Selection accepted = direct.select(columns, entries);
        for (int i = 0; i < accepted.count(); i++) {
            verdicts[firstEntry + accepted.rows()[i]] = 1;
        }
        acceptedEntries += accepted.count();
    }

    private static int selectDense(byte[] verdicts, int[] ids, int count, int[] output) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            output[kept] = row;
            kept += verdicts[ids[row]];
        }
        return kept;
    }

    private static int selectRare(byte[] verdicts, int[] ids, int count, int[] output) {
        int kept = 0;
        for (int first = 0; first < count; first += 8) {
            int end = Math.min(first + 8, count);
            if (end - first < 8 || (anyOfFour(verdicts, ids, first) | anyOfFour(verdicts, ids, first + 4)) != 0) {
                for (int row = first; row < end; row++) {
                    output[kept] = row;
                    kept += verdicts[ids[row]];
                }
            }
        }
        return kept;
    }

    private static int anyOfFour(byte[] verdicts, int[] ids, int row) {
        return verdicts[ids[row]] | verdicts[ids[row + 1]] | verdicts[ids[row + 2]] | verdicts[ids[row + 3]];
    }

    private static int selectSparse(byte[] verdicts, int[] ids, int[] rows, int count, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += verdicts[ids[row]];
        }
        return kept;
    }
}
