package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/** Pushes each batch once for every projection. */
public record ExpandExec(Exec input, List<List<BoundExpr>> projections) implements Exec {
    @Override
    public List<DataType> types() {
        return projections.getFirst().stream().map(BoundExpr::type).toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return projections.toString();
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return input.connect(graph).through(this, (worker, output) -> {
            MemoryReservation memory = worker.memory(name());
            List<Projector> projectors = projections.stream()
                    .map(each -> Projector.compile(each, memory))
                    .toList();
            return batch ->
                    projectors.stream().allMatch(each -> each.project(batch.columns(), batch.rows(), output::push));
        });
    }
}
