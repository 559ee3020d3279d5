package dev.sheaf.physical.sort;

import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/** ORDER BY. */
public record SortExec(Exec input, List<SortColumn> keys) implements Exec {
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
        return keys.toString();
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var sorted = new SortedRows(this, keys, keys, 0, graph);
        return sorted.connect(input.connect(graph), sorted::collect, SortedRows::plainEmitter);
    }
}
