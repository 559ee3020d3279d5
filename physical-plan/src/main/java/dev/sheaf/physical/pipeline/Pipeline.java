package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BatchSlicer;
import dev.sheaf.physical.metrics.Metrics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A source, the operators that its rows stream through, and at last a sink. It runs as one {@link Step}. */
public final class Pipeline implements Work {
    private final Source source;
    private final Step step;
    private final List<Stage> stages = new ArrayList<>();

    /** Whether every operator so far {@linkplain Exec#isRowWise is}. */
    boolean isRowWise = true;

    boolean sinkIgnoresOrder;

    private record Stage(Metrics metrics, Operator operator) {}

    Pipeline(PipelineGraph graph, Exec origin, Source source) {
        this.source = source;
        this.step = graph.step(origin, this);
        step.onEnd(stages::clear);
    }

    public Step step() {
        return step;
    }

    /** Whether its source may give its morsels in any order. */
    public boolean isOrderFree() {
        return isRowWise && sinkIgnoresOrder;
    }

    void add(Metrics metrics, Operator operator) {
        stages.add(new Stage(metrics, operator));
    }

    @Override
    public int begin() {
        return source.begin();
    }

    @Override
    public Task open(Worker worker) {
        return source.open(worker, openStages(worker));
    }

    /** Opens everything after the source for one worker, which may be another step's. */
    public BatchConsumer openStages(Worker worker) {
        MemoryReservation memory = worker.memory("A pipeline");
        BatchConsumer next = _ -> false;
        for (int i = stages.size() - 1; i >= 0; i--) {
            Stage stage = stages.get(i);
            Metrics producer = i == 0 ? step.metrics() : stages.get(i - 1).metrics();
            next = new Link(
                    step,
                    worker,
                    producer,
                    stage.metrics(),
                    sliced(stage.operator().open(worker, next), memory));
        }
        return next;
    }

    /** Spares every operator a batch of more text than it could copy. */
    private static BatchConsumer sliced(BatchConsumer operator, MemoryReservation memory) {
        var slicer = new BatchSlicer(memory);
        Predicate<Batch> push = operator::push;
        return batch -> slicer.forEachSlice(batch, push);
    }

    /** Between any two operators: counts rows and time, and is where an abandoned pipeline stops. */
    private record Link(Step step, Worker worker, Metrics producer, Metrics consumer, BatchConsumer next)
            implements BatchConsumer {
        @Override
        public boolean push(Batch batch) {
            if (!step.isWanted() || batch.count() == 0) {
                // A join that finds nothing for a long time pushes only empty batches.
                worker.offerSlot();
                return step.isWanted();
            }
            producer.rows().add(batch.count());
            Metrics caller = worker.workFor(consumer);
            try {
                return next.push(batch);
            } finally {
                worker.workFor(caller);
            }
        }
    }
}
