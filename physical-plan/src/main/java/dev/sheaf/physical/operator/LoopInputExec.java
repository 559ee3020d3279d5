package dev.sheaf.physical.operator;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;

/** Reads the columns at {@code fields} of one slot of the {@link Loop} that it runs in. */
public record LoopInputExec(String label, int slot, List<Integer> fields, List<DataType> types) implements Exec {
    private static final int ROWS_PER_MORSEL = 8 * Batch.CAPACITY;

    /** Whether {@code exec} runs in a loop, and puts out the same rows in every iteration. */
    public static boolean isInvariant(Exec exec) {
        return switch (exec) {
            case LoopInputExec input -> input.slot > 0;
            case ProjectExec(Exec input, List<BoundExpr> values) ->
                isInvariant(input) && values.stream().noneMatch(BoundExpr::isVolatile);
            default -> false;
        };
    }

    @Override
    public List<Exec> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return "#" + slot + " " + label;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        RowBuffer rows = graph.loop().slots().get(slot);
        return graph.from(this, new Source() {
            @Override
            public int begin() {
                return Math.ceilDiv(rows.size(), ROWS_PER_MORSEL);
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                return morsel -> {
                    int from = morsel * ROWS_PER_MORSEL;
                    return push(rows, from, from + Math.min(ROWS_PER_MORSEL, rows.size() - from), output);
                };
            }
        });
    }

    private boolean push(RowBuffer rows, int from, int to, BatchConsumer output) {
        var positions = new int[Math.min(to - from, Batch.CAPACITY)];
        var columns = new Vector[fields.size()];
        Arrays.setAll(columns, i -> DictionaryVector.view(rows.column(fields.get(i)), positions));
        boolean wantsMore = true;
        for (int first = from; wantsMore && first < to; first += positions.length) {
            int offset = first;
            Arrays.setAll(positions, i -> offset + i);
            wantsMore = output.push(new Batch(columns, Selection.first(Math.min(to - first, positions.length))));
        }
        return wantsMore;
    }
}
