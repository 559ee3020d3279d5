package dev.sheaf.server.flight;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import io.grpc.Context;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Sends one query's rows to its client. It takes rows only while the network does, so a client that stops reading pauses its
 * query, and holds no thread. Thread-safe.
 *
 * <p>Sending holds the monitor, also while it waits for rows. Whoever ends the result therefore cancels the query first.
 */
final class ResultSender {
    private final QueryOutput output;
    private final RecordBatches batches;
    private final VectorSchemaRoot root;
    private final IdleClock idle = new IdleClock();
    private final IdleClock sessionIdle;
    private final AtomicBoolean isClaimed = new AtomicBoolean();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private @Nullable ServerStreamListener reader;

    /** Takes over {@code output}. */
    ResultSender(QueryOutput output, ClientContext context, IdleClock sessionIdle, BufferAllocator allocator) {
        this.output = output;
        this.sessionIdle = sessionIdle;
        this.batches = new RecordBatches(output, context::runTasks, allocator);
        this.root = VectorSchemaRoot.create(ResultSchemas.of(output.fields()), allocator);
    }

    Schema schema() {
        return root.getSchema();
    }

    IdleClock idle() {
        return idle;
    }

    void whenClosed(Runnable action) {
        var _ = closed.thenRun(action);
    }

    /** For the thread of a DoGet call. It returns at once, and gRPC then asks for the rows. */
    void sendTo(ServerStreamListener listener) {
        if (isClaimed.getAndSet(true)) {
            throw Statuses.error(CallStatus.INVALID_ARGUMENT, "A result can be read only once");
        }
        synchronized (this) {
            if (closed.isDone()) {
                throw Cancellation.requested();
            }
            reader = listener;
            listener.setOnReadyHandler(() -> sendWhileReady(listener));
            listener.start(root);
        }
        // Unlike the listener's own handler, this one does not queue behind the sending.
        Context.current().addListener(_ -> abort(Cancellation.requested()), Runnable::run);
    }

    private synchronized void sendWhileReady(ServerStreamListener listener) {
        idle.beginWork();
        sessionIdle.beginWork();
        try {
            while (!closed.isDone() && listener.isReady()) {
                try (ArrowRecordBatch batch = batches.next()) {
                    if (batch == null) {
                        close();
                        listener.completed();
                    } else {
                        new VectorLoader(root).load(batch);
                        listener.putNext();
                    }
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(e);
        } finally {
            sessionIdle.endWork();
            idle.endWork();
        }
    }

    /** Stops the query, and fails the client's read, unless the result has ended. */
    void abort(SheafException reason) {
        output.cancel(reason);
        fail(reason);
    }

    private synchronized void fail(Throwable reason) {
        if (!closed.isDone()) {
            close();
            if (reader != null) {
                reader.error(Statuses.of(reason));
            }
        }
    }

    /** It comes before the client hears of the end, so that the result no longer counts against the client's next one. */
    private void close() {
        try (output;
                batches) {
            root.close();
        } finally {
            closed.complete(true);
        }
    }
}
