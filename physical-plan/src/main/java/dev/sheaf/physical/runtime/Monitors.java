package dev.sheaf.physical.runtime;

import java.util.function.BooleanSupplier;

final class Monitors {
    private Monitors() {}

    /** Waits on a monitor that the caller holds. An interrupt does not end the wait, and is kept for later. */
    static void waitWhile(Object monitor, BooleanSupplier condition) {
        boolean interrupted = false;
        while (condition.getAsBoolean()) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
