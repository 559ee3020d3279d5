package dev.sheaf.physical.operator;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/** UNION ALL: the pipelines of all inputs run into the same operators. */
public record UnionExec(List<Exec> inputs) implements Exec {
    @Override
    public List<DataType> types() {
        return inputs.getFirst().types();
    }

    @Override
    public String describe() {
        return "";
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return Flow.union(inputs.stream().map(input -> input.connect(graph)).toList())
                .through(this, (_, output) -> output);
    }
}
