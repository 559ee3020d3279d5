package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries of one physical plan, running together: their steps, their schedule and their results. */
final class Wave implements AutoCloseable {
    /** A scan's step also filters, probes and aggregates, so it takes far longer than a step that merges or emits. */
    private static final int SCAN_WEIGHT = 20;

    private final PhysicalPlan plan;
    private final PipelineGraph graph;
    private final List<ResultQueue> results;
    private final List<Step> steps;
    private final Scheduler scheduler;

    private Wave(PhysicalPlan plan, PipelineGraph graph, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        this.plan = plan;
        this.graph = graph;
        plan.spools().forEach(spool -> spool.connect(graph));
        this.results = plan.roots().stream()
                .map(root -> new ResultQueue(root, graph, budget, disk))
                .toList();
        this.steps = graph.finish();
        this.scheduler = new Scheduler(steps, results, pool.newLane(), budget, graph::close);
    }

    static Wave start(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        var graph = new PipelineGraph(budget, pool.threads(), disk);
        Wave wave;
        try {
            wave = new Wave(plan, graph, pool, budget, disk);
        } catch (RuntimeException | Error e) {
            graph.close();
            throw e;
        }
        wave.scheduler.start();
        return wave;
    }

    int size() {
        return results.size();
    }

    /** Waits for a query's next batch. Returns null at its end, and after a {@link #failure}. */
    @Nullable
    Batch take(int query) throws InterruptedException {
        try {
            return results.get(query).take();
        } finally {
            scheduler.wakeWorkers();
        }
    }

    ResultQueue.@Nullable Failure failure(int query) {
        return results.get(query).failure();
    }

    void stop(int query, SheafException reason) {
        scheduler.stop(query, reason, false);
    }

    /** Waits until it can get no further without the application. */
    void awaitLull() {
        scheduler.awaitLull();
    }

    /** Runs to the end although nobody reads, and moves the unread rows to disk, so that it holds no memory. */
    void vacateMemory() {
        scheduler.ignoreDemand();
        scheduler.awaitLull();
        for (int query = 0; query < size(); query++) {
            try {
                results.get(query).spillAll();
            } catch (SheafException _) {
                // The rows that found no room on disk are still in memory, and their query is whole.
                return;
            }
        }
    }

    /** From 0 to 1, by the morsels that each step has finished. It never falls. */
    double progress() {
        double done = 0;
        double total = 0;
        for (Step step : steps) {
            int weight = step.isScan() ? SCAN_WEIGHT : 1;
            done += weight * step.progress();
            total += weight;
        }
        return done / total;
    }

    String explainAnalyze() {
        var text = new StringBuilder(PlanText.of(plan, exec -> " [" + graph.metrics(exec) + "]"));
        graph.bounds().forEach((filter, bound) -> text.append("Dynamic filter " + filter.name() + ": " + bound + "\n"));
        return text.toString();
    }

    /** Call when all its queries are stopped. Returns when every worker has left. */
    @Override
    public void close() {
        scheduler.lane().hurry();
        scheduler.awaitEnd();
    }
}
