package dev.sheaf.physical.operator;

import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.Pipeline;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/**
 * Streams its input through instances of a {@link BatchTransform}, in the input's own pipelines, so that it can be one
 * reader of a shared scan. A last pipeline then finishes the instances, each as a morsel.
 */
public record TransformExec(Exec input, BatchTransform transform, List<DataType> types) implements Exec {
    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return transform.name();
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var instances = new TransformInstances(transform, graph.memory("The operator " + transform.name()));
        Flow pushed = input.connect(graph).through(this, instances::pushing);
        Pipeline finishing = graph.pipeline(this, instances);
        pushed.steps().forEach(finishing.step()::needs);
        finishing.step().onEnd(instances::close);
        return Flow.union(List.of(pushed, graph.flow(finishing)));
    }
}
