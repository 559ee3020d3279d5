package dev.sheaf.datasource.format;

import dev.sheaf.exec.vector.Batch;

/**
 * Output that appears whole at {@link #finish}. Closing without that leaves nothing behind, and older output of the
 * same name untouched. For one thread at a time.
 */
public interface BatchWriter extends AutoCloseable {
    /** Adds the live rows of a borrowed batch. */
    void write(Batch batch);

    /** Completes the output and puts it in place. Returns the number of its rows. */
    long finish();

    @Override
    void close();
}
