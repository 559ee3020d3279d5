package dev.sheaf.exec.memory;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One owner's share of a {@link MemoryBudget}, and the allocator of its arrays: each is charged before it exists.
 * Closing returns whatever is still charged, so an owner need not free its arrays one by one. Thread-safe.
 */
public final class MemoryReservation implements AutoCloseable {
    /** The longest array that every JVM can allocate. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** A limit of fewer regions than this is no danger to the heap, and whole regions would make it unusable. */
    private static final int LEAST_REGIONS_TO_COUNT = 16;

    private final MemoryBudget budget;
    private final @Nullable MemoryAccount account;
    private final boolean countsRegions;
    private final String owner;
    private final AtomicLong held = new AtomicLong();
    private final AtomicLong expected = new AtomicLong();
    private final Queue<MemoryReservation> children = new ConcurrentLinkedQueue<>();

    MemoryReservation(MemoryBudget budget, @Nullable MemoryAccount account, String owner) {
        this.budget = budget;
        this.account = account;
        this.owner = owner;
        this.countsRegions = budget.limit() >= LEAST_REGIONS_TO_COUNT * HeapLayout.REGION_BYTES;
    }

    /** For small, short-lived work outside any query, such as folding a constant. It need not be closed. */
    public static MemoryReservation unbudgeted() {
        return new MemoryBudget(Long.MAX_VALUE).reservation("Planning");
    }

    /** A separate reservation of the same owner, for memory that is freed at another time. */
    public MemoryReservation sibling() {
        return new MemoryReservation(budget, account, owner);
    }

    /** A part of this reservation that can be closed early. */
    public MemoryReservation child() {
        MemoryReservation child = sibling();
        children.add(child);
        return child;
    }

    /** The limit of the whole budget, for sizing optional structures. */
    public long budgetLimit() {
        return budget.limit();
    }

    /** What the whole budget has left, for sizing optional structures. */
    public long budgetLeft() {
        return Math.max(budget.left(), 0);
    }

    public long held() {
        return held.get();
    }

    /** May wait for other executions to give memory back. */
    public void reserve(long bytes) {
        if (!budget.take(bytes, account)) {
            SheafException refusal = budget.refusal(owner, bytes);
            if (account == null || !account.makeRoom(refusal) || !budget.take(bytes, account)) {
                throw refusal;
            }
        }
        add(bytes);
    }

    /** For memory that the owner can do without: it neither waits nor throws. */
    public boolean tryReserve(long bytes) {
        boolean granted = budget.tryTake(bytes);
        add(granted ? bytes : 0);
        return granted;
    }

    /** For data that has somewhere else to go: reserves only if half the budget stays free. */
    public boolean reserveIfPlentiful(long bytes) {
        boolean granted = budget.takeIfPlentiful(bytes);
        add(granted ? bytes : 0);
        return granted;
    }

    private void add(long change) {
        held.addAndGet(change);
        if (account != null) {
            account.add(change);
        }
    }

    /**
     * For state that can spill: announces that it may next grow by {@code bytes}, in place of what it announced before.
     * An array that fails to grow leaves its structure broken, so such state asks between batches, and leaves room for
     * all of its arrays to double.
     *
     * @return false if the owner should spill instead, because all announced growth would eat into the headroom
     */
    public boolean expect(long bytes) {
        budget.expect(bytes - expected.getAndSet(bytes));
        return budget.allowsGrowth(bytes);
    }

    public void release(long bytes) {
        budget.giveBack(bytes);
        add(-bytes);
    }

    /** What is charged for one array whose elements have {@code bytes} in all. */
    public long footprint(long bytes) {
        return countsRegions ? HeapLayout.footprint(bytes) : bytes;
    }

    /** Releases an array that this allocated or grew. */
    public void releaseArray(long length, int elementBytes) {
        release(footprint(length * elementBytes));
    }

    public long[] longs(int length) {
        reserve(footprint((long) length * Long.BYTES));
        return new long[length];
    }

    public int[] ints(int length) {
        reserve(footprint((long) length * Integer.BYTES));
        return new int[length];
    }

    public byte[] bytes(int length) {
        reserve(footprint(length));
        return new byte[length];
    }

    public boolean[] booleans(int length) {
        reserve(footprint(length));
        return new boolean[length];
    }

    /** Returns {@code array} if it has {@code length} elements, and otherwise a zero-padded copy that has. */
    public long[] grow(long[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, charge(array.length, length, Long.BYTES));
    }

    public double[] grow(double[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, charge(array.length, length, Double.BYTES));
    }

    public int[] grow(int[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, charge(array.length, length, Integer.BYTES));
    }

    public byte[] grow(byte[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, charge(array.length, length, 1));
    }

    public boolean[] grow(boolean[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, charge(array.length, length, 1));
    }

    /** Picks a length that at least doubles, so that appending stays linear, and pays for the difference. */
    private int charge(int current, long needed, int elementBytes) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE, owner + " cannot hold more than 2^31 rows, or 2 GB of one text column");
        }
        int length = Math.clamp(2L * current, (int) needed, MAX_ARRAY_LENGTH);
        long old = footprint((long) current * elementBytes);
        long copy = budget.chargeForCopy(old);
        reserve(footprint((long) length * elementBytes) - old + copy);
        if (copy > 0) {
            release(copy);
        }
        return length;
    }

    /** The reservation can be used again afterwards. */
    @Override
    public void close() {
        budget.expect(-expected.getAndSet(0));
        long bytes = held.getAndSet(0);
        budget.giveBack(bytes);
        if (account != null) {
            account.add(-bytes);
        }
        children.forEach(MemoryReservation::close);
        children.clear();
    }
}
