package dev.sheaf.streams;

import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.sharing.IngestionPlan;
import dev.sheaf.optimizer.sharing.IngestionSearch;
import java.util.ArrayList;
import java.util.List;

/** The plan that a stream follows, and its runs. It stands until the summaries, the settings or the traffic change. */
final class StandingPlan {
    private final String heading;
    private final StreamContext.Policy policy;
    private final IngestionSearch search;
    private final IngestionPlan chosen;
    private final List<Run> runs = new ArrayList<>();

    StandingPlan(Layout stream, List<StreamSummary> summaries, Traffic traffic, RawRows raw, StreamContext context) {
        this.policy = context.policy();
        this.heading = "Stream " + stream.name() + " rows_per_second=" + WorkloadText.count(traffic.rowsPerSecond())
                + (traffic.isMeasured() ? "" : " (assumed)");
        this.search = new IngestionSearch(
                summaries.stream()
                        .map(summary -> new IngestionSearch.Reader(summary.width(), summary.query()::aggregateOver))
                        .toList(),
                new IngestionSearch.Arrivals(traffic::rowsIn, raw instanceof MemoryRows && !policy.retainRawData()),
                plan -> Optimizer.optimize(plan, false));
        this.chosen = choose(search, policy).plan();
        for (IngestionPlan.Run run : chosen.runs()) {
            List<StreamSummary> members =
                    run.readers().stream().map(summaries::get).toList();
            runs.add(new Run(new TumblingWindows(stream.ticks(run.cadence())), members, raw, context));
        }
    }

    private static IngestionSearch.Outcome choose(IngestionSearch search, StreamContext.Policy policy) {
        return switch (policy.incrementalIngestion() ? policy.sharing() : PlannerOptions.Sharing.OFF) {
            case AUTO -> search.cheapest();
            case ALWAYS -> search.shared();
            case OFF -> search.separate();
        };
    }

    StreamContext.Policy policy() {
        return policy;
    }

    List<Run> runs() {
        return runs;
    }

    /** With {@code analyze}, each scan shows what it has done under this plan. */
    List<String> explain(boolean analyze) {
        var lines = new ArrayList<>(List.of(heading));

        for (int i = 0; i < runs.size(); i++) {
            IngestionPlan.Run planned = chosen.runs().get(i);
            Run run = runs.get(i);
            lines.add("  Scan every=" + WorkloadText.span(planned.cadence()) + " rows="
                    + WorkloadText.count(planned.rows())
                    + " cost=" + WorkloadText.cost(planned.scanCost())
                    + (analyze
                            ? " [executions=" + run.executions() + ", rows_scanned=" + run.rowsScanned() + "]"
                            : ""));
            for (StreamSummary member : run.members()) {
                boolean staysOpen = !member.width().equals(planned.cadence());
                lines.add("    Summary " + member.name() + " window=" + WorkloadText.span(member.width())
                        + (staysOpen ? " open" : ""));
            }
            if (planned.openWindowsCost() > 0) {
                lines.add("    Open windows cost=" + WorkloadText.cost(planned.openWindowsCost()));
            }
        }
        if (chosen.heldRowsCost() > 0) {
            lines.add("  Held rows cost=" + WorkloadText.cost(chosen.heldRowsCost()));
        }
        if (!runs.isEmpty()) {
            IngestionPlan separate = search.separate().plan();
            boolean canShare = policy.incrementalIngestion() && separate.runs().size() > 1;
            lines.add("  Estimated cost: chosen=" + WorkloadText.cost(chosen.cost())
                    + (canShare
                            ? ", shared="
                                    + WorkloadText.cost(search.shared().plan().cost())
                            : "")
                    + ", separate=" + WorkloadText.cost(separate.cost()));
        }
        return lines;
    }
}
