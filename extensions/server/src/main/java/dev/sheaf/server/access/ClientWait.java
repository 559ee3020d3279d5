package dev.sheaf.server.access;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Bounds how long the current thread waits for a client, by interrupting it. No interrupt comes after {@link #close}, or
 * outlasts it, since one would close whatever file the thread then uses.
 */
public final class ClientWait implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final Future<?> alarm;
    private boolean isOver;

    public ClientWait(ScheduledExecutorService timer, Duration longest) {
        alarm = timer.schedule(this::giveUp, longest.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Any thread may call this. */
    public synchronized void giveUp() {
        if (!isOver) {
            thread.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        isOver = true;
        alarm.cancel(false);
        var _ = Thread.interrupted();
    }
}
