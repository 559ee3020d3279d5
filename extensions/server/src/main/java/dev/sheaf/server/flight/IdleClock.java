package dev.sheaf.server.flight;

import java.time.Duration;

/** Measures how long no work has been going on. Thread-safe. */
final class IdleClock {
    private int working;
    private long idleSince = System.nanoTime();

    synchronized void beginWork() {
        working++;
    }

    synchronized void endWork() {
        working--;
        idleSince = System.nanoTime();
    }

    synchronized boolean exceeds(Duration time) {
        return working == 0 && Duration.ofNanos(System.nanoTime() - idleSince).compareTo(time) > 0;
    }
}
