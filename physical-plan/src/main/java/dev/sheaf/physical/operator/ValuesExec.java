package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.List;

/** Rows of expressions that read no input. */
public record ValuesExec(List<DataType> types, List<List<BoundExpr>> rows) implements Exec {
    private static final int ROWS_SHOWN = 3;

    @Override
    public List<Exec> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return rows.size() <= ROWS_SHOWN ? rows.toString() : rows.size() + " rows";
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return graph.from(this, new Source() {
            @Override
            public int begin() {
                return Math.ceilDiv(rows.size(), Batch.CAPACITY);
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                return morsel -> {
                    int from = morsel * Batch.CAPACITY;
                    try (MemoryReservation memory = worker.memory(name())) {
                        return output.push(evaluate(
                                rows.subList(from, Math.min(from + Batch.CAPACITY, rows.size())), memory));
                    }
                };
            }
        });
    }

    private Batch evaluate(List<List<BoundExpr>> slice, MemoryReservation memory) {
        var columns = new Vector[types.size()];
        for (int i = 0; i < columns.length; i++) {
            FlatVector column = FlatVector.allocate(types.get(i), slice.size(), memory);
            for (int row = 0; row < slice.size(); row++) {
                BoundExpr cell = slice.get(row).get(i);
                column.set(row, cell instanceof BoundExpr.Constant(Scalar value) ? value : Constants.evaluate(cell));
            }
            columns[i] = column;
        }
        return new Batch(columns, Selection.first(slice.size()));
    }
}
