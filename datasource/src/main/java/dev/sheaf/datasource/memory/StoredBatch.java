package dev.sheaf.datasource.memory;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;

/** A dense batch in memory as a scan hands it out, with nothing to decode. */
public record StoredBatch(Batch batch) implements LazyBatch {
    @Override
    public int size() {
        return batch.count();
    }

    @Override
    public Vector decode(int field, Selection rows) {
        return batch.column(field);
    }
}
