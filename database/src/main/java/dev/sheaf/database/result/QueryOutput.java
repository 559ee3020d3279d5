package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.runtime.ResultStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one query. One thread reads them; any thread may cancel or close.
 *
 * <p>Its life has two stages. It <em>ends</em> when its last batch is read or when it fails, is cancelled or is closed,
 * and from then on the query holds nothing. It is <em>closed</em> only by {@link #close}. A failure is thrown again by
 * every later read, so that a partial result can never pass for a whole one.
 */
public final class QueryOutput implements Outcome {
    private final @Nullable List<Field> fields;
    private final ResultStream stream;
    private final AtomicReference<@Nullable SheafException> failure = new AtomicReference<>();
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
    private @Nullable Batch peeked;
    private volatile boolean isExhausted;

    public QueryOutput(List<Field> fields, ResultStream stream) {
        this.fields = fields;
        this.stream = stream;
    }

    /** A query that failed before it could start, and so has no columns. */
    public QueryOutput(SheafException cause) {
        fields = null;
        stream = new BufferedStream();
        cancel(cause);
    }

    public List<Field> fields() {
        if (fields == null) {
            throw Objects.requireNonNull(failure.get());
        }
        return fields;
    }

    /** The next batch as {@link ResultStream#next} describes it, or null after the last. */
    public @Nullable Batch next() {
        Batch batch = peek();
        peeked = null;
        return batch;
    }

    /** What {@link #next} will return. */
    public @Nullable Batch peek() {
        checkLive();
        if (peeked == null && !isExhausted) {
            try {
                peeked = stream.next();
            } catch (SheafException e) {
                cancel(e);
            }
            checkLive();
            if (peeked == null) {
                isExhausted = true;
                end();
            }
        }
        return peeked;
    }

    /** Throws if the query has failed or was cancelled or closed. */
    public void checkLive() {
        SheafException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }

    /** Makes every later read throw {@code reason}, unless the last row was already read. */
    public void cancel(SheafException reason) {
        if (!isExhausted) {
            fail(reason);
        }
    }

    private void fail(SheafException reason) {
        if (failure.compareAndSet(null, reason)) {
            stream.cancel(reason);
        }
        end();
    }

    private void end() {
        stream.close();
        ended.complete(null);
    }

    /** Runs {@code action} once, when the query ends, or now if it has. */
    public void whenEnded(Runnable action) {
        var _ = ended.thenRun(action);
    }

    /** Runs {@code action} once, on closing, or now if that has happened. */
    public void whenClosed(Runnable action) {
        var _ = closed.thenRun(action);
    }

    @Override
    public void close() {
        fail(new SheafException(ErrorKind.CANCELLED, "The result is closed"));
        closed.complete(null);
    }
}
