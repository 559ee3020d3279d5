package dev.sheaf.physical.runtime;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that throw no {@link InterruptedException}. An interrupt is kept for later. */
final class Monitors {
    static final long FOREVER = Long.MAX_VALUE;

    private static final long POLL_NANOS = 2_000_000;

    private Monitors() {}

    @FunctionalInterface
    interface Wait {
        void run() throws InterruptedException;
    }

    /** Waits on a monitor that the caller holds, for at most {@code nanos}. */
    static void waitWhile(Object monitor, BooleanSupplier condition, long nanos) {
        long start = System.nanoTime();
        uninterruptibly(
                () -> System.nanoTime() - start < nanos && condition.getAsBoolean(),
                () -> TimeUnit.NANOSECONDS.timedWait(monitor, nanos - (System.nanoTime() - start)));
    }

    /** Repeats {@code wait} for as long as {@code condition} holds. */
    static void uninterruptibly(BooleanSupplier condition, Wait wait) {
        boolean interrupted = false;
        while (condition.getAsBoolean()) {
            try {
                wait.run();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A short wait in a loop that must notice a stop, which wakes nobody. */
    static void pause() {
        LockSupport.parkNanos(POLL_NANOS);
        Checkpoint.pass();
    }
}
