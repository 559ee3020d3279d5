package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolExec;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operators of one or more queries. A spool reads only the spools before it.
 *
 * @param alone plans one of the queries by itself, for when work that it shared has failed; null if it cannot run again
 * @param costs a line that compares its cost with that of separate plans, or nothing if there was nothing to share
 */
public record PhysicalPlan(
        List<SpoolExec> spools, List<Exec> roots, IntFunction<@Nullable PhysicalPlan> alone, Supplier<String> costs) {
    public String explain() {
        return PlanText.of(this, _ -> "");
    }

    public String mermaid() {
        return PlanDiagram.of(this);
    }
}
