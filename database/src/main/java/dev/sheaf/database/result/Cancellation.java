package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops all the statements of one call, on request or at a deadline. It exists before the call does, so another thread
 * can use it while the caller is still blocked. Thread-safe.
 */
public final class Cancellation {
    private final long startNanos = System.nanoTime();
    private final @Nullable Duration timeout;
    private final Set<QueryOutput> running = ConcurrentHashMap.newKeySet();
    private volatile boolean isRequested;

    public Cancellation() {
        timeout = null;
    }

    public Cancellation(Duration timeout) {
        if (!timeout.isPositive()) {
            throw new IllegalArgumentException("A timeout must be positive, not " + timeout);
        }
        this.timeout = timeout;
    }

    public static SheafException requested() {
        return new SheafException(ErrorKind.CANCELLED, "The query was cancelled");
    }

    public void cancel() {
        isRequested = true;
        running.forEach(output -> output.cancel(requested()));
    }

    /** Throws if no further work may start. */
    public void check() {
        if (isRequested || Thread.currentThread().isInterrupted()) {
            throw requested();
        }
        if (timeout != null && nanosLeft(timeout) <= 0) {
            throw timedOut(timeout);
        }
    }

    /** Applies to {@code output} until it ends. */
    void watch(QueryOutput output, ScheduledExecutorService timer, Executor stoppers) {
        running.add(output);
        output.whenEnded(() -> running.remove(output));
        if (isRequested) {
            output.cancel(requested());
        }
        if (timeout != null) {
            Runnable stop = () -> output.cancel(timedOut(timeout));
            Future<?> alarm = timer.schedule(() -> stoppers.execute(stop), nanosLeft(timeout), TimeUnit.NANOSECONDS);
            output.whenEnded(() -> alarm.cancel(false));
        }
    }

    private long nanosLeft(Duration limit) {
        return TimeUnit.NANOSECONDS.convert(limit) - (System.nanoTime() - startNanos);
    }

    private static SheafException timedOut(Duration limit) {
        return new SheafException(ErrorKind.TIMEOUT, "The query exceeded its timeout of " + limit.toMillis() + " ms");
    }
}
