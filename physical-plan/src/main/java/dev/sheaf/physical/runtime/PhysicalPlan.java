package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolExec;
import java.util.List;

/** The operators of one or more queries. A spool reads only the spools before it. */
public record PhysicalPlan(List<SpoolExec> spools, List<Exec> roots) {
    public String explain() {
        return PlanText.of(this, _ -> "");
    }

    /** Each of the {@code notes} gets a box of its own. */
    public String mermaid(List<String> notes) {
        return PlanDiagram.of(this, notes);
    }
}
