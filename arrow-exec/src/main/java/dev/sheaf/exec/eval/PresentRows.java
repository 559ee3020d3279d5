package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Finds the rows where no vector is NULL. Most expressions never meet a NULL, so its buffer waits for the first. */
final class PresentRows {
    private final Workspace workspace;
    private @Nullable Selection buffer;

    PresentRows(Workspace workspace) {
        this.workspace = workspace;
    }

    Selection of(Vector[] vectors, Selection rows) {
        Selection present = rows;
        for (Vector vector : vectors) {
            if (vector.mayHaveNulls()) {
                if (buffer == null) {
                    buffer = workspace.selection();
                }
                present = buffer.withoutNulls(present, vector);
            }
        }
        return present;
    }

    /** Makes NULL those of {@code rows} that are not in their subset {@code present}. */
    static void setOthersNull(Selection rows, Selection present, FlatVector result) {
        if (present.count() < rows.count()) {
            boolean[] nulls = result.writableNulls();
            fill(nulls, rows, true);
            fill(nulls, present, false);
        }
    }

    private static void fill(boolean[] flags, Selection selection, boolean value) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            flags[rows[i]] = value;
        }
    }
}
