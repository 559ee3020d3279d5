package dev.sheaf.differential;

import dev.sheaf.database.settings.Setting;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.SplittableRandom;

/** Tells operators to spill at random, as if other queries came and went. No limit would make tables this small spill. */
final class FickleBudget extends MemoryBudget {
    private static final int REFUSED_PERCENT = 35;

    /** Null while the budget is an ordinary one. */
    private SplittableRandom random;

    FickleBudget() {
        super(Setting.MEMORY_LIMIT.defaultValue());
    }

    synchronized void setFickle(boolean fickle, long seed) {
        random = fickle ? new SplittableRandom(seed) : null;
    }

    private synchronized boolean refuses() {
        return random != null && random.nextInt(100) < REFUSED_PERCENT;
    }

    @Override
    protected boolean allowsGrowth(long bytes) {
        return (bytes == 0 || !refuses()) && super.allowsGrowth(bytes);
    }

    @Override
    protected boolean takeIfPlentiful(long bytes) {
        return !refuses() && super.takeIfPlentiful(bytes);
    }
}
