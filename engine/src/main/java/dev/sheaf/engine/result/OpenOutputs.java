package dev.sheaf.engine.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The queries of a session that have not ended, and the timer for their deadlines. Thread-safe. */
public final class OpenOutputs implements AutoCloseable {
    private final Set<QueryOutput> outputs = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("sheaf-timeout").daemon().factory());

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
            cancellation.watch(output, timer);
        }
        return output;
    }

    @Override
    public synchronized void close() {
        timer.close();
        List.copyOf(outputs).forEach(output -> output.cancel(sessionClosed()));
    }

    private static SheafException sessionClosed() {
        return new SheafException(ErrorKind.CANCELLED, "The session is closed");
    }
}
