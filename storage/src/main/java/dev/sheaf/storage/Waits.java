package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Network;
import java.util.concurrent.TimeUnit;

/** Waits for the network, which take no worker's slot and end when the statement is stopped. */
final class Waits {
    private static final long POLL_MILLIS = 10;

    interface Event {
        /** Returns whether it has happened. */
        boolean await(long time, TimeUnit unit) throws InterruptedException;
    }

    private Waits() {}

    static void until(Event event) {
        Network.client().await(() -> {
            try {
                while (!event.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    Checkpoint.pass();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SheafException(ErrorKind.CANCELLED, "The thread was interrupted", e);
            }
        });
    }
}
