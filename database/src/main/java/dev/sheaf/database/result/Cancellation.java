package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Failures;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops all the statements of one call, on request or at a deadline. It exists before the call does, so another thread
 * can use it while the caller is still blocked. Thread-safe.
 */
public final class Cancellation {
    private final long startNanos = System.nanoTime();
    private final @Nullable Duration timeout;
    private final boolean sparesFinished;
    private final Set<QueryControl> running = ConcurrentHashMap.newKeySet();
    private volatile boolean isRequested;

    public Cancellation() {
        timeout = null;
        sparesFinished = false;
    }

    /** The deadline holds until the last row is read. */
    public Cancellation(Duration timeout) {
        this(timeout, false);
    }

    /** The deadline holds until the last row is made, so a slow reader of a finished query does not miss it. */
    public static Cancellation ofRunningTime(Duration timeout) {
        return new Cancellation(timeout, true);
    }

    private Cancellation(Duration timeout, boolean sparesFinished) {
        this.sparesFinished = sparesFinished;
        if (!timeout.isPositive()) {
            throw new IllegalArgumentException("A timeout must be positive, not " + timeout);
        }
        this.timeout = timeout;
    }

    public static SheafException requested() {
        return Failures.cancelled("The query was cancelled");
    }

    public void cancel() {
        isRequested = true;
        QueryControl.cancelAll(running, requested());
    }

    /** Throws if no further work may start. */
    public void check() {
        if (isRequested || Thread.currentThread().isInterrupted()) {
            throw requested();
        }
        checkDeadline();
    }

    private void checkDeadline() {
        if (timeout != null && nanosLeft(timeout) <= 0) {
            throw timedOut(timeout);
        }
    }

    /** Applies to {@code query} until it ends. */
    void watch(QueryControl query, Deadlines deadlines) {
        running.add(query);
        query.whenEnded(() -> running.remove(query));
        query.checkWhileReading(unlessSpared(query, this::checkDeadline));
        if (isRequested) {
            query.cancel(requested());
        }
        if (timeout != null) {
            Future<?> alarm =
                    deadlines.after(nanosLeft(timeout), unlessSpared(query, () -> query.cancel(timedOut(timeout))));
            query.whenEnded(() -> alarm.cancel(false));
        }
    }

    private Runnable unlessSpared(QueryControl query, Runnable stop) {
        return () -> {
            if (!sparesFinished || !query.isFinished()) {
                stop.run();
            }
        };
    }

    private long nanosLeft(Duration limit) {
        return TimeUnit.NANOSECONDS.convert(limit) - (System.nanoTime() - startNanos);
    }

    private static SheafException timedOut(Duration limit) {
        return new SheafException(ErrorKind.TIMEOUT, "The query exceeded its timeout of " + limit.toMillis() + " ms");
    }
}
