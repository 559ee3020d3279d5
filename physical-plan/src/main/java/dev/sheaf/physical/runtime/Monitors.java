package dev.sheaf.physical.runtime;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that throw no {@link InterruptedException}. An interrupt is kept for later. */
final class Monitors {
    private static final long POLL_NANOS = 2_000_000;

    private Monitors() {}

    @FunctionalInterface
    interface Wait {
        void run() throws InterruptedException;
    }

    /** Waits on a monitor that the caller holds. */
    static void waitWhile(Object monitor, BooleanSupplier condition) {
        uninterruptibly(condition, monitor::wait);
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

    /** Passes a {@link Checkpoint} again and again while it waits. */
    static void lockUnlessStopped(Lock lock) {
        while (!lock.tryLock()) {
            pause();
        }
    }

    /** A short wait in a loop that must notice a stop, which wakes nobody. */
    static void pause() {
        LockSupport.parkNanos(POLL_NANOS);
        Checkpoint.pass();
    }
}
