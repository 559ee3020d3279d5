package dev.sheaf.optimizer;

import dev.sheaf.optimizer.sharing.SharedPlan;
import dev.sheaf.optimizer.sharing.SharingSearch;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.Locale;
import java.util.Optional;

/** A plan as {@code EXPLAIN} shows it: with its cost beside that of separate plans, if there was anything to share. */
public record ExplainedPlan(RewrittenPlan queries, SharedPlan shared, PhysicalPlan physical) {
    public String text() {
        return withCosts(physical.explain());
    }

    public String mermaid() {
        return physical.mermaid(costLine().stream().toList());
    }

    /** Adds the costs to a drawing of the plan in whole lines. */
    public String withCosts(String drawing) {
        return drawing + costLine().map(line -> line + "\n").orElse("");
    }

    private Optional<String> costLine() {
        return queries.mayShare()
                ? Optional.of(String.format(
                        Locale.ROOT,
                        "Estimated cost: shared=%.3fms, separate=%.3fms",
                        SharingSearch.costOf(shared, queries.options().pruning()) / 1e6,
                        queries.separateCost() / 1e6))
                : Optional.empty();
    }
}
