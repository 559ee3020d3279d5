package dev.sheaf.extension;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A step of a query that the application writes on Arrow's batches, for {@code DataFrame.transform}. An execution opens
 * at least one, and one for each worker that has rows at the same time, and divides the input among them. Each gets its
 * batches pushed, is finished when all input has been pushed, and is closed.
 *
 * <p>Only one thread calls an operator at a time, though not always the same. Whatever it throws fails its own query, and
 * no other.
 */
@FunctionalInterface
public interface ArrowOperator {
    /** Describes and makes the operators of one step. Several threads may call it at once. */
    interface Factory {
        /** The columns that it emits for such an input. Called when a frame is made, and whenever it is planned. */
        Schema schema(Schema input);

        /** Called on a worker. It may emit. */
        ArrowOperator open(Context context) throws IOException;
    }

    /** What Sheaf lends one operator, until it is closed. */
    interface Context {
        Schema inputSchema();

        /**
         * Charged to {@code memory_limit}. The input's buffers come from it too, so they can be kept by a transfer. What
         * is left of its buffers is freed when the operator has been closed.
         */
        BufferAllocator allocator();

        /**
         * Passes on a batch of any length, which stays the caller's to fill again or to close. Its columns are found by
         * name, and must have the declared types. Call it from the thread that is in {@code open}, {@code push} or
         * {@code finish}.
         *
         * @throws java.util.concurrent.CancellationException if the query wants no more rows. Let it pass.
         */
        void emit(VectorSchemaRoot batch);

        /** As {@link #emit(VectorSchemaRoot)}, where columns may be dictionary-encoded. */
        void emit(VectorSchemaRoot batch, DictionaryProvider dictionaries);

        /** Whether the query wants no more rows. A long call that emits nothing should ask, and return if so. */
        boolean isCancelled();
    }

    /** Takes from 1 to 2,048 rows. Sheaf closes {@code batch} afterwards. */
    void push(VectorSchemaRoot batch) throws IOException;

    /** Emits what it has held back. It is not called if the query has failed, was cancelled or has enough rows. */
    default void finish() throws IOException {}

    /** Called once, however the query ends. It cannot emit, and should not wait for anything. */
    default void close() throws IOException {}
}
