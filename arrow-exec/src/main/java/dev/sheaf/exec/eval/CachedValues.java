package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * An expression of one column that is neither volatile nor able to fail. Over a dictionary it is computed once per
 * entry, and its result is a dictionary of a new generation with the same ids.
 */
final class CachedValues implements Evaluator {
    /** Each worker holds its own copy, and beyond this size reading it misses the cache as often as it saves work. */
    private static final int MAX_ENTRIES = 1 << 18;

    private final Evaluator direct;
    private final DictionaryTracker tracker;
    private final FlatVector entries;
    private long generation;

    CachedValues(int column, Evaluator direct, DataType type, Workspace workspace) {
        this.direct = direct;
        tracker = new DictionaryTracker(column, workspace);
        entries = workspace.vector(type, 0);
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        DictionaryVector dictionary = tracker.worthwhileDictionary(columns, rows);
        if (dictionary == null || dictionary.size() > MAX_ENTRIES) {
            return direct.evaluate(columns, rows);
        }
        if (!tracker.isVisited()) {
            entries.reset();
            generation = DictionaryVector.nextGeneration();
            tracker.visitEntries(
                    dictionary, (run, all, first) -> entries.append(direct.evaluate(run, all), all, first));
        }
        return new DictionaryVector(entries, dictionary.size(), generation, dictionary.ids());
    }
}
