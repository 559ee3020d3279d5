package dev.sheaf.exec.memory;

import dev.sheaf.error.SheafException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * What one execution holds of a {@link MemoryBudget}. It has no limit of its own. It also tells a {@link MemoryWait}
 * whether that memory is likely to come back. Thread-safe.
 */
public final class MemoryAccount implements AutoCloseable {
    /** An execution that shows no progress for this long is paused, or held up by the application. */
    private static final long IDLE_NANOS = 1_000_000_000;

    /** Workers note progress at every batch, and seldom write, so that they do not contend. */
    private static final long PROGRESS_GRAIN_NANOS = 10_000_000;

    private static final AtomicLong OPENED = new AtomicLong();

    final AtomicInteger waitingThreads = new AtomicInteger();
    private final MemoryBudget budget;
    private final AtomicLong used = new AtomicLong();
    private final long number = OPENED.incrementAndGet();
    private volatile long lastProgress = System.nanoTime();
    private volatile boolean canRunAgain = true;
    private volatile boolean wasCrowdedOut;
    private volatile Predicate<SheafException> lastResort = _ -> false;

    MemoryAccount(MemoryBudget budget) {
        this.budget = budget;
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** Opens an empty reservation. {@code owner} is named when the budget refuses it. */
    public MemoryReservation reservation(String owner) {
        return new MemoryReservation(budget, this, owner);
    }

    public long used() {
        return used.get();
    }

    void add(long change) {
        used.addAndGet(change);
    }

    /** Says that a worker was at work at {@code nanoTime}. Others wait for its memory only while that goes on. */
    public void noteProgress(long nanoTime) {
        if (nanoTime - lastProgress > PROGRESS_GRAIN_NANOS) {
            lastProgress = nanoTime;
        }
    }

    /** Says that rows have left the execution, so that it should not be the one to give way. */
    public void noteDelivery() {
        canRunAgain = false;
    }

    /**
     * For an execution that was refused memory, and has given back what it held. If it was refused to let others go on,
     * waits until they have ended or paused, and returns true: it is worth running again. A checkpoint can stop the wait.
     */
    public boolean awaitSecondChance() {
        if (!wasCrowdedOut) {
            return false;
        }
        wasCrowdedOut = false;
        while (budget.neighbours().stream().anyMatch(other -> other.goesBefore(this) && other.isActive())) {
            MemoryWait.pause();
        }
        noteProgress(System.nanoTime());
        return true;
    }

    /** Lets the execution free memory of its own before a refusal is thrown. If that returns true, it is asked for again. */
    public void beforeRefusal(Predicate<SheafException> makeRoom) {
        lastResort = makeRoom;
    }

    boolean makeRoom(SheafException refusal) {
        return lastResort.test(refusal);
    }

    void noteCrowdedOut() {
        wasCrowdedOut = true;
    }

    boolean isWaiting() {
        return waitingThreads.get() > 0;
    }

    boolean isActive() {
        return isWaiting() || System.nanoTime() - lastProgress < IDLE_NANOS;
    }

    /** A total order: those that cannot run again, and then the oldest. */
    boolean goesBefore(MemoryAccount other) {
        return canRunAgain == other.canRunAgain ? number < other.number : other.canRunAgain;
    }

    /** Its reservations are closed by their owners, before or after. */
    @Override
    public void close() {
        budget.accounts.remove(this);
    }
}
