package dev.sheaf.database.result;

import dev.sheaf.exec.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Steps through the batches of a query one row at a time. It starts before the first row. */
public final class RowCursor {
    private final QueryOutput output;
    private @Nullable Batch batch;
    private int position;

    public RowCursor(QueryOutput output) {
        this.output = output;
    }

    /** Moves to the next row, and tells whether there is one. */
    public boolean advance() {
        output.checkLive();
        if (batch == null || ++position >= batch.count()) {
            position = 0;
            batch = output.next();
        }
        return batch != null;
    }

    public BatchRow current() {
        if (batch == null) {
            throw new IllegalStateException("The cursor is not on a row");
        }
        return new BatchRow(output.fields(), batch, position);
    }
}
