package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import java.util.List;
import java.util.stream.Stream;

/** GROUP BY, or DISTINCT if it has no aggregates. It puts out the keys, then the aggregates. */
public record HashAggregateExec(Exec input, List<BoundExpr.Input> keys, List<AggregateSpec> aggregates)
        implements Exec {
    @Override
    public List<DataType> types() {
        return Stream.concat(keyTypes().stream(), resultTypes().stream()).toList();
    }

    List<DataType> keyTypes() {
        return keys.stream().map(BoundExpr::type).toList();
    }

    List<DataType> resultTypes() {
        return aggregates.stream().map(AggregateSpec::type).toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return "keys=" + keys + " " + aggregates;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var state = new GroupedAggregation(this, graph);
        Step split = input.connect(graph)
                .inAnyOrder(AggregateSpec.ignoreOrder(aggregates))
                .into(this, state::openPartial, Work.of(state::endInput, state::split));
        return graph.from(this, state).after(split).onEnd(state::close);
    }
}
