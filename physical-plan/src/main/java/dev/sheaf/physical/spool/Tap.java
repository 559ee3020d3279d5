package dev.sheaf.physical.spool;

import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Pipeline;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.spill.BatchStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One reader of a spool. If it can run when the producer does, the producer's workers push each batch straight through
 * its pipeline. If not, they fill a buffer, which is the source of its pipeline later.
 */
final class Tap implements Source {
    private static final int BATCHES_PER_MORSEL = 16;

    private final ScanReader reader;
    private final Pipeline pipeline;
    private final List<SharedBound> bounds;
    private final AtomicBoolean attached = new AtomicBoolean(true);
    private final List<Buffered> buffered = new ArrayList<>();
    private @Nullable BatchStore store;

    private record Buffered(int morsel, BatchStore.Ticket ticket) {}

    Tap(PipelineGraph graph, Exec exec, ScanReader reader) {
        this.reader = reader;
        this.bounds = reader.dynamicFilters().stream()
                .map(target -> graph.bound(target.filter()))
                .toList();
        this.pipeline = graph.pipeline(exec, this);
        bounds.forEach(SharedBound::acquire);
        step().onEnd(this::detach);
    }

    ScanReader reader() {
        return reader;
    }

    Pipeline pipeline() {
        return pipeline;
    }

    Step step() {
        return pipeline.step();
    }

    void useBuffer(PipelineGraph graph) {
        store = graph.store("SpoolExec", reader.types(), step().metrics());
        step().onEnd(buffered::clear);
        step().onEnd(store::close);
    }

    boolean isAttached() {
        if (!step().isWanted()) {
            detach();
        }
        return attached.get();
    }

    void detach() {
        if (attached.getAndSet(false)) {
            step().satisfy();
            bounds.forEach(SharedBound::release);
        }
    }

    /** Where one of the producer's workers puts this reader's rows. */
    BatchConsumer openInlet(Worker worker) {
        BatchStore buffer = store;
        if (buffer == null) {
            return worker.enterReader(pipeline);
        }
        LongAdder rowsBuffered = step().metrics().counter("rows_buffered");
        return batch -> {
            var entry = new Buffered(worker.morsel(), buffer.put(batch));
            rowsBuffered.add(batch.count());
            synchronized (buffered) {
                return buffered.add(entry);
            }
        };
    }

    @Override
    public int begin() {
        buffered.sort(Comparator.comparingInt(Buffered::morsel));
        return Math.ceilDiv(buffered.size(), BATCHES_PER_MORSEL);
    }

    @Override
    public Work.Task open(Worker worker, BatchConsumer output) {
        BatchStore buffer = Objects.requireNonNull(store);
        return morsel -> {
            int from = morsel * BATCHES_PER_MORSEL;
            for (Buffered entry : buffered.subList(from, Math.min(from + BATCHES_PER_MORSEL, buffered.size()))) {
                if (!output.push(buffer.take(entry.ticket()))) {
                    return false;
                }
            }
            return true;
        };
    }
}
