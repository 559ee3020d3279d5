package dev.sheaf.datasource.prune;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells a scan whether a way of pruning that costs a read is still worth trying. After a few failures in a row it says
 * yes ever more rarely, so that a scan of n zones where it never helps pays for about log n of them, and one where it
 * starts to help later still finds out. A success restores it. Thread-safe.
 */
public final class Payoff {
    private static final int PATIENCE = 4;

    private final AtomicInteger chancesSinceSuccess = new AtomicInteger();

    public boolean isWorthTrying() {
        int chances = chancesSinceSuccess.incrementAndGet();
        return chances <= PATIENCE || Integer.bitCount(chances) == 1;
    }

    public void succeeded() {
        chancesSinceSuccess.set(0);
    }
}
