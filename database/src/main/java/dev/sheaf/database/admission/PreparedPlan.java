package dev.sheaf.database.admission;

import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewritten queries, and what has been worked out about them so far. None of that depends on an execution, so one
 * instance can serve any number, also at once. Thread-safe, without a lock, since planning must be free to change threads.
 */
public final class PreparedPlan {
    private final RewrittenPlan queries;
    private volatile @Nullable Profile profile;
    private volatile boolean isProfiled;
    private volatile @Nullable PhysicalPlan physical;

    public PreparedPlan(RewrittenPlan queries) {
        this.queries = queries;
    }

    /** The queries of {@code parts}, which are all different and have equal options, in their order. */
    static PreparedPlan batch(List<PreparedPlan> parts) {
        return parts.size() == 1
                ? parts.getFirst()
                : new PreparedPlan(RewrittenPlan.batch(
                        parts.stream().map(PreparedPlan::queries).toList()));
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
