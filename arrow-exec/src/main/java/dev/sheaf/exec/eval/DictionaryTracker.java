package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to compute an expression for every entry of a column's dictionary instead of for every row.
 *
 * <p>A dictionary can be far larger than the rows that use it: the build side of a join is one. So its entries are
 * visited only once twice as many rows have come with its generation. Even if no further row comes, that adds at most
 * half to the work already done.
 */
final class DictionaryTracker {
    private static final int ROWS_PER_ENTRY = 2;

    /** Computes a run of entries, which appear as the rows of a batch. */
    @FunctionalInterface
    interface EntryVisitor {
        void visit(Vector[] columns, Selection rows, int firstEntry);
    }

    private final int column;
    private final Workspace workspace;
    private long generation = DictionaryVector.TRANSIENT;
    private long rowsSeen;
    private boolean visited;
    private int[] entryIds = {};

    DictionaryTracker(int column, Workspace workspace) {
        this.column = column;
        this.workspace = workspace;
    }

    /** The column's dictionary, if it is worth computing per entry. */
    @Nullable
    DictionaryVector worthwhileDictionary(Vector[] columns, Selection rows) {
        if (!(columns[column] instanceof DictionaryVector dictionary)
                || dictionary.generation() == DictionaryVector.TRANSIENT
                || rows.isEmpty()) {
            return null;
        }
        if (dictionary.generation() != generation) {
            generation = dictionary.generation();
            rowsSeen = 0;
            visited = false;
        }
        rowsSeen += rows.count();
        return rowsSeen >= (long) ROWS_PER_ENTRY * dictionary.size() ? dictionary : null;
    }

    /** Whether the entries of the last worthwhile dictionary have been computed. */
    boolean isVisited() {
        return visited;
    }

    void visitEntries(DictionaryVector dictionary, EntryVisitor visitor) {
        entryIds = workspace.memory().grow(entryIds, Batch.CAPACITY);
        var columns = new Vector[column + 1];
        columns[column] = DictionaryVector.view(dictionary.base(), entryIds);
        for (int first = 0; first < dictionary.size(); first += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, dictionary.size() - first);
            for (int row = 0; row < count; row++) {
                entryIds[row] = first + row;
            }
            visitor.visit(columns, Selection.first(count), first);
        }
        visited = true;
    }
}
