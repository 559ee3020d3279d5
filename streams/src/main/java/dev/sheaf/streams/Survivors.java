package dev.sheaf.streams;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import java.util.BitSet;

/** Leaves out some rows of a segment, whose batches it sees in their order. */
final class Survivors {
    private final BitSet deleted;
    private int position;

    Survivors(BitSet deleted) {
        this.deleted = deleted;
    }

    Batch ofNext(Batch batch) {
        var kept = new Selection();
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            if (!deleted.get(position++)) {
                kept.rows()[count++] = batch.rows().rows()[i];
            }
        }
        return new Batch(batch.columns(), kept.setCount(count));
    }
}
