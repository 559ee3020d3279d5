package dev.sheaf.physical.operator;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Passes on {@code count} rows after the first {@code offset}. A worker that has rows waits for its turn, so the rows
 * are the same on any number of threads, while morsels without a row still go by in parallel.
 */
public record LimitExec(Exec input, long offset, long count) implements Exec {
    @Override
    public List<DataType> types() {
        return input.types();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return (count == Long.MAX_VALUE ? "ALL" : Long.toString(count)) + (offset == 0 ? "" : " OFFSET " + offset);
    }

    /** The number of input rows up to the last one that is passed on. */
    public static long end(long offset, long count) {
        return count > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + count;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var seen = new AtomicLong();
        long end = end(offset, count);
        return input.connect(graph).inSequence().through(this, (worker, output) -> {
            var kept = new Selection();
            return batch -> {
                worker.awaitTurn();
                long first = seen.getAndAdd(batch.count());
                int from = Math.clamp(offset - first, 0, batch.count());
                int to = Math.clamp(end - first, from, batch.count());
                boolean wantsMore =
                        output.push(new Batch(batch.columns(), kept.setSlice(batch.rows(), from, to - from)));
                return wantsMore && first + batch.count() < end;
            };
        });
    }
}
