package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolExec;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operators of one or more queries. A spool reads only the spools before it.
 *
 * @param part plans some of the queries again, by position: one by itself shares nothing. Null if they cannot run again
 * @param costs a line that compares its cost with that of separate plans, or nothing if there was nothing to share
 */
public record PhysicalPlan(
        List<SpoolExec> spools,
        List<Exec> roots,
        Function<List<Integer>, @Nullable PhysicalPlan> part,
        Supplier<String> costs) {
    public String explain() {
        return PlanText.of(this, _ -> "");
    }

    public String mermaid() {
        return PlanDiagram.of(this);
    }
}
