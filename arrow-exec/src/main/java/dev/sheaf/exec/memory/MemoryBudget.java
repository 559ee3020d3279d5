package dev.sheaf.exec.memory;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that the queries, tables and caches of one database may hold together. Thread-safe.
 *
 * <pre>
 * MemoryCeiling            the JVM
 *   MemoryBudget           a database
 *     CacheMemory          a cache, which gives way to everything else
 *     MemoryReservation    a table
 *     MemoryAccount        an execution
 *       MemoryReservation  an operator
 * </pre>
 *
 * A request that does not fit {@linkplain MemoryWait waits} while running executions hold what it lacks, and is
 * otherwise refused.
 */
public class MemoryBudget {
    /** While an array is copied to a larger one, the heap may hold one part in this many above the ceiling. */
    private static final int COPY_ALLOWANCE_PARTS = 4;

    final Tally tally = new Tally();
    final Set<MemoryAccount> accounts = ConcurrentHashMap.newKeySet();
    final Set<CacheMemory> caches = ConcurrentHashMap.newKeySet();
    private final MemoryCeiling ceiling;
    private final Reclaimer reclaimer = new Reclaimer();
    private volatile long limit;

    /** A budget that shares no ceiling. A database takes its own from {@link MemoryCeiling#JVM}. */
    public MemoryBudget(long limit) {
        this(limit, new MemoryCeiling(Long.MAX_VALUE));
    }

    MemoryBudget(long limit, MemoryCeiling ceiling) {
        this.limit = limit;
        this.ceiling = ceiling;
    }

    /** Opens an empty reservation. {@code owner} is named when the budget refuses it. */
    public MemoryReservation reservation(String owner) {
        return new MemoryReservation(this, null, owner);
    }

    /** Opens the account of one execution. */
    public MemoryAccount account() {
        var account = new MemoryAccount(this);
        accounts.add(account);
        return account;
    }

    /** Registers a cache. The budget keeps {@code evictor} reachable until the result is closed. */
    public CacheMemory cache(CacheMemory.Evictor evictor) {
        var cache = new CacheMemory(this, evictor);
        caches.add(cache);
        return cache;
    }

    public Reclaimer reclaimer() {
        return reclaimer;
    }

    public long limit() {
        return limit;
    }

    public void setLimit(long bytes) {
        limit = bytes;
        evictExcess();
    }

    /** What queries, results and tables hold. */
    public long used() {
        return tally.used.get();
    }

    /** What caches hold. */
    public long cached() {
        return tally.cached.get();
    }

    /** What could be taken now, under both the limit and the ceiling. */
    long left() {
        return Math.min(tally.left(limit), ceiling.tally.left(ceilingBytes()));
    }

    private long ceilingBytes() {
        return Math.max(ceiling.bytes(), limit);
    }

    /** Takes {@code bytes}, and may wait for them. */
    protected boolean take(long bytes, @Nullable MemoryAccount asker) {
        return tryTake(bytes) || new MemoryWait(this, asker, bytes).await() || takeFromUnreachable(bytes);
    }

    private boolean takeFromUnreachable(long bytes) {
        if (!fitsLimit(bytes) || !ceiling.mayHaveUnreachable(this)) {
            return false;
        }
        ceiling.collectUnreachable();
        return tryTake(bytes);
    }

    /** Takes {@code bytes} if half of the limit, and of the ceiling, is free afterwards. */
    protected boolean takeIfPlentiful(long bytes) {
        return tryTake(bytes, limit / 2, ceilingBytes() / 2);
    }

    boolean tryTake(long bytes) {
        return tryTake(bytes, limit, ceilingBytes());
    }

    private boolean tryTake(long bytes, long ownLimit, long commonLimit) {
        if (!tally.tryTake(bytes, ownLimit)) {
            return false;
        }
        if (!ceiling.tally.tryTake(bytes, commonLimit)) {
            tally.used.addAndGet(-bytes);
            return false;
        }
        evictExcess();
        return true;
    }

    void giveBack(long bytes) {
        ceiling.tally.used.addAndGet(-bytes);
        tally.used.addAndGet(-bytes);
    }

    private boolean fitsLimit(long bytes) {
        return bytes <= tally.left(limit);
    }

    /** The open accounts whose memory could make room for {@code bytes}. */
    List<MemoryAccount> rivals(long bytes) {
        return fitsLimit(bytes) ? neighbours() : List.copyOf(accounts);
    }

    /** The open accounts under the same ceiling. */
    List<MemoryAccount> neighbours() {
        return Stream.concat(Stream.of(this), ceiling.budgets().stream())
                .distinct()
                .flatMap(budget -> budget.accounts.stream())
                .toList();
    }

    SheafException refusal(String owner, long bytes) {
        long others = ceiling.used() - used();
        return new SheafException(
                SqlState.OUT_OF_MEMORY,
                "Out of memory: " + owner + " needs " + bytes + " more bytes, and " + used()
                        + " of the memory_limit of " + limit + " bytes are in use"
                        + (others > 0 && fitsLimit(bytes)
                                ? ". Other databases in this JVM hold " + others + " of the " + ceilingBytes()
                                        + " bytes that all may hold together"
                                : ""));
    }

    /** How much of an array's old copy, of {@code bytes}, must fit in the budget while the array grows. */
    long chargeForCopy(long bytes) {
        return Math.max(bytes - ceilingBytes() / COPY_ALLOWANCE_PARTS, 0);
    }

    /** Adds to the growth that all reservations together expect. */
    void expect(long change) {
        if (change != 0) {
            tally.expected.addAndGet(change);
            ceiling.tally.expected.addAndGet(change);
        }
    }

    /** Whether state that can spill may grow by {@code bytes}, which it has announced. */
    protected boolean allowsGrowth(long bytes) {
        ceiling.forgetCollected();
        return tally.allowsGrowth(bytes, limit) && ceiling.tally.allowsGrowth(bytes, ceilingBytes());
    }

    /** Counts {@code bytes} more as cached, if they are free. */
    boolean tryCache(long bytes) {
        addCached(bytes);
        if (tally.excess(limit) <= 0 && ceiling.tally.excess(ceilingBytes()) <= 0) {
            return true;
        }
        addCached(-bytes);
        return false;
    }

    void addCached(long change) {
        tally.cached.addAndGet(change);
        ceiling.tally.cached.addAndGet(change);
    }

    private void evictExcess() {
        if (tally.excess(limit) > 0) {
            evict(List.of(this), tally, limit);
        }
        if (ceiling.tally.excess(ceilingBytes()) > 0) {
            ceiling.forgetCollected();
            evict(ceiling.budgets(), ceiling.tally, ceilingBytes());
        }
    }

    /** Asks the largest cache first. */
    private static void evict(List<MemoryBudget> budgets, Tally tally, long limit) {
        record Candidate(CacheMemory cache, long held) {}
        budgets.stream()
                .flatMap(budget -> budget.caches.stream())
                .map(cache -> new Candidate(cache, cache.held()))
                .sorted(Comparator.comparingLong(Candidate::held).reversed())
                .forEachOrdered(candidate -> candidate.cache().evict(tally.excess(limit)));
    }
}
