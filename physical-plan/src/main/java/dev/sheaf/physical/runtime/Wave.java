package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The queries of one physical plan, running together: their steps, their schedule and their results. */
final class Wave {
    /** A scan's step also filters, probes and aggregates, so it takes far longer than a step that merges or emits. */
    private static final int SCAN_WEIGHT = 20;

    private final PhysicalPlan plan;
    private final Replanner replanner;
    private final PipelineGraph pipelines;
    private final List<ResultQueue> results;
    private final StepGraph graph;
    private final int[] sharedSteps;
    private final Map<Integer, Boolean> runsAlone = new ConcurrentHashMap<>();
    private final WorkerPool.TaskQueue tasks;
    private final Scheduler scheduler;

    /** Nothing runs, or has to be closed, until {@link #start}. {@code onEnd} runs once, when all steps have ended. */
    Wave(
            PhysicalPlan plan,
            Replanner replanner,
            WorkerPool pool,
            MemoryAccount account,
            SpillSpace disk,
            Runnable onEnd) {
        this.plan = plan;
        this.replanner = replanner;
        this.pipelines = new PipelineGraph(account, pool.threads(), disk);
        try {
            plan.spools().forEach(spool -> spool.connect(pipelines));
            this.results = plan.roots().stream()
                    .map(root -> new ResultQueue(root, pipelines, account, disk))
                    .toList();
            this.graph = new StepGraph(
                    pipelines.finish(), results.stream().map(ResultQueue::steps).toList());
            this.sharedSteps = graph.sharedSteps(results.size());
            this.tasks = pool.newQueue();
            this.scheduler = new Scheduler(graph, results, tasks, account, () -> {
                Failures.release(pipelines);
                onEnd.run();
            });
            IntStream.range(0, size()).filter(this::sharesWork).forEach(this::prepareToLeave);
        } catch (RuntimeException | Error e) {
            pipelines.close();
            throw e;
        }
    }

    /** Shared work may yet fail on what only another query needs. */
    private void prepareToLeave(int query) {
        results.get(query).share(ResultOrder.isRepeatable(plan.roots().get(query), plan), () -> canRunAlone(query));
    }

    /** It plans the query to find out, the first time. */
    boolean canRunAlone(int query) {
        Boolean known = runsAlone.get(query);
        if (known == null) {
            known = Failures.guard(() -> replanner.plan(List.of(query))) != null;
            runsAlone.put(query, known);
        }
        return known;
    }

    /** It never throws. */
    void start() {
        scheduler.start();
    }

    int size() {
        return results.size();
    }

    ResultQueue result(int query) {
        return results.get(query);
    }

    Scheduler scheduler() {
        return scheduler;
    }

    WorkerPool.TaskQueue tasks() {
        return tasks;
    }

    boolean sharesWork(int query) {
        return sharedSteps[query] > 0;
    }

    ScanTotal scanTotal(int query, String counter) {
        return graph.scanTotal(query, counter);
    }

    /** Lets the paused queries run on for a while although nobody reads, since one that ends frees its operators. */
    void runOn() {
        results.forEach(ResultQueue::allowOverrun);
        scheduler.wakeWorkers();
    }

    void spillUnreadRows() {
        try {
            results.forEach(ResultQueue::spillAll);
        } catch (SheafException _) {
            // The rows that found no room on disk are still in memory, and their query is whole.
        }
    }

    /** From 0 to 1, by the morsels that each step has finished. It never falls. */
    double progress() {
        double done = 0;
        double total = 0;
        for (Step step : graph.steps()) {
            int weight = step.isScan() ? SCAN_WEIGHT : 1;
            done += weight * step.progress();
            total += weight;
        }
        return done / total;
    }

    String explainAnalyze() {
        var text = new StringBuilder(PlanText.of(plan, exec -> " [" + pipelines.metrics(exec) + "]"));
        pipelines
                .bounds()
                .forEach((filter, bound) -> text.append("Dynamic filter " + filter.name() + ": " + bound + "\n"));
        return text.toString();
    }
}
