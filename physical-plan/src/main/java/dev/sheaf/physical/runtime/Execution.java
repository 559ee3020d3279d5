package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a physical plan. Its queries proceed together, and their results can be read in any order. */
public final class Execution implements AutoCloseable {
    /** A scan's step also filters, probes and aggregates, so it takes far longer than a step that merges or emits. */
    private static final int SCAN_WEIGHT = 20;

    private final PhysicalPlan plan;
    private final WorkerPool pool;
    private final MemoryBudget budget;
    private final SpillSpace disk;
    private final PipelineGraph graph;
    private final List<Step> steps;
    private final Scheduler scheduler;
    private final List<ResultStream> streams;

    private Execution(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        this.plan = plan;
        this.pool = pool;
        this.budget = budget;
        this.disk = disk;
        this.graph = new PipelineGraph(budget, pool.threads(), disk);
        plan.spools().forEach(spool -> spool.connect(graph));
        List<ResultQueue> queues =
                plan.roots().stream().map(root -> new ResultQueue(root, graph)).toList();
        this.steps = graph.finish();
        this.scheduler = new Scheduler(steps, queues, pool.newLane(), budget);
        this.streams = IntStream.range(0, queues.size())
                .<ResultStream>mapToObj(query -> new QueryStream(query, queues.get(query)))
                .toList();
    }

    public static Execution start(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        var execution = new Execution(plan, pool, budget, disk);
        execution.scheduler.start();
        return execution;
    }

    public ResultStream result(int root) {
        return streams.get(root);
    }

    /** From 0 to 1, by the morsels that each step has finished. It never falls. Any thread may call this. */
    public double progress() {
        double done = 0;
        double total = 0;
        for (Step step : steps) {
            int weight = step.isScan() ? SCAN_WEIGHT : 1;
            done += weight * step.progress();
            total += weight;
        }
        return done / total;
    }

    /** The plan with what each operator and dynamic filter has done so far. */
    public String explainAnalyze() {
        var text = new StringBuilder(PlanText.of(plan, exec -> " [" + graph.metrics(exec) + "]"));
        graph.bounds().forEach((filter, bound) -> text.append("Dynamic filter " + filter.name() + ": " + bound + "\n"));
        return text.toString();
    }

    /** Stops what still runs, and returns when every worker has left and all memory is given back. */
    @Override
    public void close() {
        streams.forEach(ResultStream::close);
        scheduler.awaitEnd();
        graph.close();
    }

    /** Reads a query's queue, or runs the query again by itself if it failed through no clear fault of its own. */
    private final class QueryStream implements ResultStream {
        private final int query;
        private final ResultQueue queue;
        private boolean delivered;
        private @Nullable SheafException cancellation;
        private @Nullable Execution rerun;

        QueryStream(int query, ResultQueue queue) {
            this.query = query;
            this.queue = queue;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = take();
            ResultQueue.Failure failure = queue.failure();
            if (failure == null) {
                delivered |= batch != null;
                return batch;
            }
            if (delivered || !failure.othersMayBeToBlame() || plan.roots().size() == 1) {
                throw failure.error();
            }
            return rerun(failure.error()).result(0).next();
        }

        private @Nullable Batch take() {
            try {
                return queue.take();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                cancel(new SheafException(
                        ErrorKind.CANCELLED, "The query was cancelled: its reader was interrupted", e));
                return null;
            } finally {
                scheduler.wakeWorkers();
            }
        }

        private Execution rerun(SheafException firstError) {
            scheduler.awaitLull();
            synchronized (this) {
                if (cancellation != null) {
                    throw cancellation;
                }
                if (rerun == null) {
                    PhysicalPlan alone = plan.alone().apply(query);
                    if (alone == null) {
                        throw firstError;
                    }
                    rerun = start(alone, pool, budget, disk);
                }
                return rerun;
            }
        }

        @Override
        public synchronized void cancel(SheafException reason) {
            cancellation = cancellation == null ? reason : cancellation;
            scheduler.stop(query, reason, false);
            if (rerun != null) {
                rerun.result(0).cancel(reason);
            }
        }

        @Override
        public synchronized void close() {
            if (cancellation == null) {
                cancel(new SheafException(ErrorKind.CANCELLED, "The result is closed"));
            }
            if (rerun != null) {
                rerun.close();
            }
        }
    }
}
