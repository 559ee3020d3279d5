package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.OwnedThreads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The queries of a session that have not ended, and the timer for their deadlines. Thread-safe. */
public final class OpenOutputs implements AutoCloseable {
    private final Set<QueryOutput> outputs = ConcurrentHashMap.newKeySet();
    private final OwnedThreads threads = new OwnedThreads(Thread.ofPlatform().name("sheaf-timeout"));
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, threads);

    /** Stopping a query waits for its workers, which may be in the application's code. Other deadlines must not wait too. */
    private final ExecutorService stoppers = Executors.newCachedThreadPool(threads);

    public OpenOutputs() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public void checkOpen() {
        if (timer.isShutdown()) {
            throw sessionClosed();
        }
    }

    /** Makes {@code output} stop when {@code cancellation} says so or the session closes. */
    public synchronized QueryOutput track(QueryOutput output, Cancellation cancellation) {
        if (timer.isShutdown()) {
            output.cancel(sessionClosed());
        } else {
            outputs.add(output);
            output.whenEnded(() -> outputs.remove(output));
            cancellation.watch(output, timer, stoppers);
        }
        return output;
    }

    @Override
    public synchronized void close() {
        timer.close();
        List.copyOf(outputs).forEach(output -> output.cancel(sessionClosed()));
        stoppers.close();
        threads.awaitExit();
    }

    private static SheafException sessionClosed() {
        return new SheafException(ErrorKind.CANCELLED, "The session is closed");
    }
}
