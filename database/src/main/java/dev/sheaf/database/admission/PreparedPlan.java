package dev.sheaf.database.admission;

import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Rewritten queries, and what has been worked out about them so far. None of that depends on an execution, so one
 * instance can serve any number, also at once. Thread-safe, without a lock, since planning must be free to change threads.
 */
public final class PreparedPlan {
    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
    private final RewrittenPlan queries;
    private final long keptBytes;
    private volatile @Nullable Profile profile;
    private volatile boolean isProfiled;
    private volatile @Nullable PhysicalPlan physical;

    public PreparedPlan(RewrittenPlan queries) {
        this(queries, 0);
    }

    /** @param keptBytes its size on the heap if it may outlive its statement, and otherwise 0 */
    public PreparedPlan(RewrittenPlan queries, long keptBytes) {
        this.queries = queries;
        this.keptBytes = keptBytes;
    }

    /** Gives the same plans the same order in every batch. */
    long number() {
        return number;
    }

    public long keptBytes() {
        return keptBytes;
    }

    public RewrittenPlan queries() {
        return queries;
    }

    /** See {@link Profile#of}. */
    @Nullable
    Profile profile() {
        if (!isProfiled) {
            profile = Profile.of(queries);
            isProfiled = true;
        }
        return profile;
    }

    /** The operators that run these queries with no others. */
    public PhysicalPlan physical() {
        PhysicalPlan planned = physical;
        if (planned == null) {
            planned = QueryPlanner.plan(queries);
            physical = planned;
        }
        return planned;
    }
}
