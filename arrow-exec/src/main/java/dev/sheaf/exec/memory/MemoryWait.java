package dev.sheaf.exec.memory;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One request's wait for memory that other executions hold.
 *
 * <p>It cannot deadlock. A request counts only on executions that are making progress, and on waiting ones that go after
 * its own. So when all wait, the last in that order has nothing to count on, is refused, and frees its memory for the
 * rest. It may then {@linkplain MemoryAccount#awaitSecondChance run again}.
 *
 * <p>It polls, because neither a cancel nor a rival's falling idle wakes anybody.
 */
final class MemoryWait {
    private static final long POLL_NANOS = 2_000_000;

    /** The counts are read while they change, and all look idle just after a pause of the collector. */
    private static final int LOOKS_BEFORE_REFUSAL = 10;

    private final MemoryBudget budget;
    private final @Nullable MemoryAccount asker;
    private final long bytes;

    /** Without an {@code asker}, the request is a table's or the application's, and goes before all executions. */
    MemoryWait(MemoryBudget budget, @Nullable MemoryAccount asker, long bytes) {
        this.budget = budget;
        this.asker = asker;
        this.bytes = bytes;
    }

    /** Returns whether it took the bytes. A {@link Checkpoint} can stop the wait. */
    boolean await() {
        if (bytes > budget.limit() || rivals().isEmpty()) {
            return budget.tryTake(bytes);
        }
        countAsWaiting(1);
        try {
            return poll();
        } finally {
            countAsWaiting(-1);
        }
    }

    /** The request is announced too, which makes the others spill. */
    private void countAsWaiting(int change) {
        budget.expect(change * bytes);
        if (asker != null) {
            asker.noteProgress(System.nanoTime());
            asker.waitingThreads.addAndGet(change);
        }
    }

    private boolean poll() {
        int hopelessLooks = 0;
        while (hopelessLooks < LOOKS_BEFORE_REFUSAL && !Thread.currentThread().isInterrupted()) {
            pause();
            if (budget.tryTake(bytes)) {
                return true;
            }
            hopelessLooks = wouldFitWithout(this::willGiveWay) ? 0 : hopelessLooks + 1;
        }
        if (asker != null && rivals().stream().anyMatch(rival -> rival.isWaiting() && rival.goesBefore(asker))) {
            asker.noteCrowdedOut();
        }
        return false;
    }

    private boolean willGiveWay(MemoryAccount rival) {
        return rival.isWaiting() ? asker == null || asker.goesBefore(rival) : rival.isActive();
    }

    private boolean wouldFitWithout(Predicate<MemoryAccount> leaving) {
        long held =
                rivals().stream().filter(leaving).mapToLong(MemoryAccount::used).sum();
        return bytes - held <= budget.left();
    }

    private List<MemoryAccount> rivals() {
        return budget.rivals(bytes).stream()
                .filter(account -> !account.equals(asker))
                .toList();
    }

    static void pause() {
        LockSupport.parkNanos(POLL_NANOS);
        Checkpoint.pass();
    }
}
