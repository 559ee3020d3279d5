package dev.sheaf.physical.window;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Appends two BIGINT columns by which rows sort into the order that one thread would give them in: the morsel, and a
 * number that grows within it. So no worker has to wait for its turn.
 */
public record PositionExec(Exec input) implements Exec {
    @Override
    public List<DataType> types() {
        return Stream.concat(input.types().stream(), Stream.of(DataType.BIGINT, DataType.BIGINT))
                .toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "";
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        int width = input.types().size();
        return input.connect(graph)
                .throughEach(this, branch -> (worker, output) -> open(branch, width, worker, output));
    }

    private BatchConsumer open(long branch, int width, Worker worker, BatchConsumer output) {
        var morsels = (FixedVector) FlatVector.allocate(DataType.BIGINT, Batch.CAPACITY, worker.memory(name()));
        var numbers = (FixedVector) FlatVector.allocate(DataType.BIGINT, Batch.CAPACITY, worker.memory(name()));
        var seen = new AtomicLong();
        return batch -> {
            long first = seen.getAndAdd(batch.count());
            int[] rows = batch.rows().rows();
            Arrays.fill(morsels.values(), 0, batch.rows().end(), branch << Integer.SIZE | worker.morsel());
            for (int i = 0; i < batch.count(); i++) {
                numbers.values()[rows[i]] = first + i;
            }
            Vector[] columns = Arrays.copyOf(batch.columns(), width + 2, Vector[].class);
            columns[width] = morsels;
            columns[width + 1] = numbers;
            return output.push(new Batch(columns, batch.rows()));
        };
    }
}
