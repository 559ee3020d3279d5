package dev.sheaf.physical.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans some queries of an {@link Execution} again, so that they can run apart from the others. Any thread may call it. */
@FunctionalInterface
public interface Replanner {
    /**
     * A plan of just the queries at these positions, in this order. One query by itself shares nothing.
     *
     * @return null if they cannot run again
     */
    @Nullable
    PhysicalPlan plan(List<Integer> queries);

    /** The replanner for the plan that this one gives for {@code queries}. */
    default Replanner within(List<Integer> queries) {
        return some -> plan(some.stream().map(queries::get).toList());
    }
}
