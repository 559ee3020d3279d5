package dev.sheaf.optimizer.sharing;

import java.time.Duration;
import java.util.List;

/**
 * How the summaries of one stream read it. Costs are in nanoseconds of one core for each second of steady running.
 *
 * @param runs by ascending cadence. Each is one kind of execution, with one scan.
 * @param heldRowsCost of the raw rows that wait for the slowest run, if nothing else keeps them
 */
public record IngestionPlan(List<Run> runs, double heldRowsCost) {
    /**
     * A scan of the rows that have arrived since its last execution.
     *
     * @param readers by their positions in the search's input
     * @param rows in the scope of one execution
     * @param openWindowsCost of the readers whose windows are wider than the cadence
     */
    public record Run(Duration cadence, List<Integer> readers, double rows, double scanCost, double openWindowsCost) {}

    public double cost() {
        return heldRowsCost
                + runs.stream()
                        .mapToDouble(run -> run.scanCost() + run.openWindowsCost())
                        .sum();
    }
}
