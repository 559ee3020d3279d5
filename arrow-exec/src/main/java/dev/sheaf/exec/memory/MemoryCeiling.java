package dev.sheaf.exec.memory;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bytes that several budgets may hold together, because they share a heap. A budget whose own limit is higher than
 * the ceiling may fill the heap up to that limit.
 *
 * <p>It refers to its budgets weakly, so a database that is dropped without being closed gives its share back when it is
 * collected. Thread-safe.
 */
public final class MemoryCeiling {
    /** Vectors live on the heap. The rest of it is for the application, and for arrays that await collection. */
    public static final MemoryCeiling JVM =
            new MemoryCeiling(Runtime.getRuntime().maxMemory() / 5 * 3);

    final Tally tally = new Tally();
    private final long bytes;
    private final Set<Share> shares = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<MemoryBudget> collected = new ReferenceQueue<>();

    /** A budget, and the counts that outlive it. */
    private static final class Share extends WeakReference<MemoryBudget> {
        final Tally tally;

        Share(MemoryBudget budget, ReferenceQueue<MemoryBudget> queue) {
            super(budget, queue);
            tally = budget.tally;
        }
    }

    public MemoryCeiling(long bytes) {
        this.bytes = bytes;
    }

    public long bytes() {
        return bytes;
    }

    /** What its budgets hold, caches aside. */
    public long used() {
        forgetCollected();
        return tally.used.get();
    }

    /** A budget under this ceiling, whose limit is at first the ceiling itself. */
    public MemoryBudget newBudget() {
        forgetCollected();
        var budget = new MemoryBudget(bytes, this);
        shares.add(new Share(budget, collected));
        return budget;
    }

    List<MemoryBudget> budgets() {
        return shares.stream().map(Share::get).filter(Objects::nonNull).toList();
    }

    void forgetCollected() {
        for (Reference<?> share = collected.poll(); share != null; share = collected.poll()) {
            forget((Share) share);
        }
    }

    /** Whether a budget other than {@code asker} holds memory, and shows no sign of life. */
    boolean mayHaveUnreachable(MemoryBudget asker) {
        return shares.stream().anyMatch(share -> {
            MemoryBudget budget = share.get();
            return share.tally.used.get() > 0
                    && !asker.equals(budget)
                    && (budget == null || budget.accounts.stream().noneMatch(MemoryAccount::isActive));
        });
    }

    /** The last resort before a refusal, as in the JDK's own limit on direct buffers. */
    void collectUnreachable() {
        System.gc();
        // A reference is cleared at once, but queued later.
        shares.stream().filter(share -> share.refersTo(null)).forEach(this::forget);
    }

    private void forget(Share share) {
        if (shares.remove(share)) {
            tally.used.addAndGet(-share.tally.used.get());
            tally.expected.addAndGet(-share.tally.expected.get());
            tally.cached.addAndGet(-share.tally.cached.get());
        }
    }
}
