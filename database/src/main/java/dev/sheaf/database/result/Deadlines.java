package dev.sheaf.database.result;

import dev.sheaf.physical.runtime.OwnedThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that stop a database's queries when no caller does. They exist only while there is work. Thread-safe. */
public final class Deadlines implements AutoCloseable {
    private static final long IDLE_THREAD_SECONDS = 2;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final OwnedThreads threads = new OwnedThreads(Thread.ofPlatform().name("sheaf-timeout"));
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, threads);

    /** Stopping a query waits for its workers, which may be in the application's code. Other deadlines must not wait too. */
    private final ExecutorService stoppers = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), threads);

    public Deadlines() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        timer.setKeepAliveTime(IDLE_THREAD_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    /** Runs {@code stop} again and again until the result is cancelled, because a full heap can defeat it. */
    Future<?> after(long nanos, Runnable stop) {
        return timer.scheduleWithFixedDelay(() -> now(stop), nanos, RETRY_NANOS, TimeUnit.NANOSECONDS);
    }

    /** Runs {@code stop} on a thread of its own, or on the caller's if none can be made. */
    void now(Runnable stop) {
        try {
            stoppers.execute(() -> attempt(stop));
        } catch (OutOfMemoryError _) {
            attempt(stop);
        }
    }

    private static void attempt(Runnable stop) {
        try {
            stop.run();
        } catch (OutOfMemoryError _) {
            // The next try, the reader or the closing of the session ends the query.
        }
    }

    /** Call after closing the {@link OpenOutputs} that use it. */
    @Override
    public void close() {
        timer.close();
        stoppers.close();
        threads.awaitExit();
    }
}
