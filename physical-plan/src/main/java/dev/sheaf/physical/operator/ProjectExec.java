package dev.sheaf.physical.operator;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/** Computes expressions. A bare column passes through without a copy. */
public record ProjectExec(Exec input, List<BoundExpr> expressions) implements Exec {
    @Override
    public List<DataType> types() {
        return expressions.stream().map(BoundExpr::type).toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return expressions.toString();
    }

    @Override
    public boolean isRowWise() {
        return true;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        Flow rows = input.connect(graph);
        return (expressions.stream().anyMatch(ProjectExec::countsCalls) ? rows.serially() : rows)
                .through(this, (worker, output) -> {
                    Projector projector = Projector.compile(expressions, worker.memory(name()));
                    return batch -> projector.project(batch.columns(), batch.rows(), output::push);
                });
    }

    private static boolean countsCalls(BoundExpr expression) {
        return expression.isVolatile()
                && expression instanceof BoundExpr.Call call
                && (Operations.countsCalls(call.operation())
                        || call.arguments().stream().anyMatch(ProjectExec::countsCalls));
    }
}
