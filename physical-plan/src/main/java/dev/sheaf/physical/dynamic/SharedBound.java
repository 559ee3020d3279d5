package dev.sheaf.physical.dynamic;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@link DynamicFilter} in one execution. The producer's workers tighten it, and scans read it without
 * a lock and without waiting. Scans hold counted references; with none left, the producer need not compute it.
 */
public final class SharedBound {
    private final AtomicInteger references = new AtomicInteger();
    private final AtomicInteger referencesTaken = new AtomicInteger();
    private final LongAdder updates = new LongAdder();
    private final LongAdder rowGroupsSkipped = new LongAdder();
    private final LongAdder pagesSkipped = new LongAdder();
    private final LongAdder rowsRejected = new LongAdder();
    private volatile @Nullable List<Domain> domains;

    public void acquire() {
        references.incrementAndGet();
        referencesTaken.incrementAndGet();
    }

    public void release() {
        references.decrementAndGet();
    }

    public boolean isReferenced() {
        return references.get() > 0;
    }

    /** One domain for each term, or null while there is no bound and every row is wanted. */
    public @Nullable List<Domain> domains() {
        return domains;
    }

    /** Replaces the value by a tighter one. The producer keeps its own calls in order. */
    public void publish(List<Domain> tighter) {
        domains = tighter;
        updates.increment();
    }

    public long updates() {
        return updates.sum();
    }

    public LongAdder rowGroupsSkipped() {
        return rowGroupsSkipped;
    }

    public LongAdder pagesSkipped() {
        return pagesSkipped;
    }

    public LongAdder rowsRejected() {
        return rowsRejected;
    }

    @Override
    public String toString() {
        List<Domain> last = domains;
        String value =
                last == null ? "unbounded" : last.stream().map(Domain::toString).collect(Collectors.joining(" | "));
        return value + ", references=" + referencesTaken + ", updates=" + updates + ", row_groups_skipped="
                + rowGroupsSkipped + ", pages_skipped=" + pagesSkipped + ", rows_rejected=" + rowsRejected;
    }
}
