package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.sort.SortedRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Sorts by partition and order, and appends a column for each call. Partitions are computed in parallel. */
public record WindowExec(Exec input, List<SortColumn> partitionBy, List<SortColumn> orderBy, List<WindowSpec> calls)
        implements Exec {

    @Override
    public List<DataType> types() {
        return Stream.concat(input.types().stream(), calls.stream().map(WindowSpec::type))
                .toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return calls + " partition=" + partitionBy + " order=" + orderBy;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        List<SortColumn> keys =
                Stream.concat(partitionBy.stream(), orderBy.stream()).toList();
        var sorted = new SortedRows(this, input.types(), keys, partitionBy, graph);
        return sorted.connect(input.connect(graph), sorted.collector(), (worker, output) -> (rows, order) -> {
            try (MemoryReservation memory = worker.memory(name())) {
                return emit(new Partitions(rows, order, partitionBy, orderBy, memory), output);
            }
        });
    }

    private boolean emit(Partitions partitions, BatchConsumer output) {
        List<WindowColumn> results =
                calls.stream().map(call -> WindowColumn.of(call, partitions)).toList();
        int width = input.types().size();
        var rows = new int[Batch.CAPACITY];
        Vector[] columns = Arrays.copyOf(partitions.buffer().view(rows), width + results.size());
        for (int first = 0; first < partitions.size(); first += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, partitions.size() - first);
            System.arraycopy(partitions.order(), first, rows, 0, count);
            for (int i = 0; i < results.size(); i++) {
                columns[width + i] = results.get(i).compute(first, count);
            }
            if (!output.push(new Batch(columns, Selection.first(count)))) {
                return false;
            }
        }
        return true;
    }
}
