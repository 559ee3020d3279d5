package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/** Narrows each batch's selection to the rows where the predicate is true. */
public record FilterExec(Exec input, BoundExpr predicate) implements Exec {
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
        return predicate.toString();
    }

    @Override
    public boolean isRowWise() {
        return true;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return input.connect(graph).through(this, (worker, output) -> {
            RowFilter filter = RowFilter.compile(predicate, worker.memory(name()));
            return batch -> output.push(new Batch(batch.columns(), filter.select(batch.columns(), batch.rows())));
        });
    }
}
