package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolExec;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The operators of one or more queries. A spool reads only the spools before it.
 *
 * @param alone plans one of the queries by itself, for when work that it shared has failed
 */
public record PhysicalPlan(List<SpoolExec> spools, List<Exec> roots, IntFunction<PhysicalPlan> alone) {
    public String explain() {
        return PlanText.of(this, _ -> "");
    }
}
