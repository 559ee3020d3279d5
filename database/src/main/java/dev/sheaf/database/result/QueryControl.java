package dev.sheaf.database.result;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.ResultStream;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stops a query and hears of its end, without keeping its {@link QueryOutput} reachable. Thread-safe.
 *
 * <p>A query's life has two stages. It <em>ends</em> when its last batch is read or when it fails, is cancelled or is
 * closed, and from then on it holds nothing. It is <em>closed</em> only by {@link #close}.
 */
public final class QueryControl implements AutoCloseable {
    private final ResultStream stream;
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
    private volatile Runnable check = () -> {};
    private volatile @Nullable SheafException failure;
    private volatile boolean isExhausted;

    QueryControl(ResultStream stream) {
        this.stream = stream;
    }

    /** Signals them all before it waits for any. */
    static void cancelAll(Collection<QueryControl> queries, SheafException reason) {
        List<QueryControl> unfinished =
                queries.stream().filter(query -> !query.isExhausted).toList();
        unfinished.forEach(query -> query.signal(reason));
        unfinished.forEach(QueryControl::end);
    }

    /** Has the reader run {@code check} for each batch and while it waits, so that its deadline holds even if no other thread can act on it. */
    public void checkWhileReading(Runnable check) {
        this.check = check;
    }

    /** Whatever goes wrong fails the query for good, because a batch may have been lost. */
    @Nullable
    Batch next() {
        if (isExhausted) {
            return null;
        }
        Batch batch = null;
        try {
            check.run();
            batch = Checkpoint.<@Nullable Batch>during(check, stream::next);
        } catch (RuntimeException | Error e) {
            cancel(Failures.describe(e));
        }
        checkLive();
        if (batch == null) {
            isExhausted = true;
            end();
        }
        return batch;
    }

    /** As {@link ResultStream#isFinished}. */
    boolean isFinished() {
        return stream.isFinished();
    }

    /** Why the query failed or was cancelled or closed, if it was. */
    public @Nullable SheafException failure() {
        return failure;
    }

    void checkLive() {
        SheafException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    /** Makes every later read throw {@code reason}, unless the last row was already read. */
    public void cancel(SheafException reason) {
        if (!isExhausted) {
            signal(reason);
            end();
        }
    }

    private void signal(SheafException reason) {
        if (tryFail(reason)) {
            stream.cancel(reason);
        }
    }

    private synchronized boolean tryFail(SheafException reason) {
        if (failure != null) {
            return false;
        }
        failure = reason;
        return true;
    }

    private void end() {
        stream.close();
        ended.complete(null);
    }

    /** Runs {@code action} once, when the query ends, or now if it has. It must not hold the query's output. */
    public void whenEnded(Runnable action) {
        var _ = ended.thenRun(action);
    }

    /** Runs {@code action} once, on closing, or now if that has happened. It must not hold the query's output. */
    public void whenClosed(Runnable action) {
        var _ = closed.thenRun(action);
    }

    @Override
    public void close() {
        var _ = tryFail(Failures.cancelled("The result is closed"));
        end();
        closed.complete(null);
    }
}
