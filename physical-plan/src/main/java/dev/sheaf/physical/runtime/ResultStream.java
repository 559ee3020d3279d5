package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The rows of one query of an execution. One thread reads it; any thread may cancel it. */
public interface ResultStream extends AutoCloseable {
    /**
     * Waits for the next batch, which is not empty, has flat columns and a dense selection, and is immutable.
     *
     * @return null after the last
     * @throws SheafException if the query failed or was cancelled
     */
    @Nullable
    Batch next();

    /** Whether the query has made all its rows, which only wait to be read. Any thread may ask. */
    boolean isFinished();

    /** Stops this query alone, and makes {@link #next} throw {@code reason}. */
    void cancel(SheafException reason);

    /** Stops this query alone, and drops its unread rows. */
    @Override
    void close();
}
