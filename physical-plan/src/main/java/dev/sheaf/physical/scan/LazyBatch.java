package dev.sheaf.physical.scan;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Up to {@link Batch#CAPACITY} consecutive rows of a table, whose columns are decoded only on demand. */
public interface LazyBatch {
    int size();

    /** The positions that hold a row, never none. The others are those of deleted rows. */
    default Selection rows() {
        return Selection.first(size());
    }

    /**
     * Decodes a field, at least at the positions in {@code rows}, which is not empty. A batch is asked for each field at
     * most once, and for some not at all. The vector stays valid until {@link ScanOutput#emit} returns.
     */
    Vector decode(int field, Selection rows);
}
