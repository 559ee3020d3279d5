package dev.sheaf.physical.sort;

import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;

/**
 * ORDER BY.
 *
 * @param offset so many first rows may come in any order, because a limit above it drops them
 */
public record SortExec(Exec input, List<SortColumn> keys, long offset) implements Exec {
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
        return keys + (offset == 0 ? "" : " after " + offset);
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var sorted = new SortedRows(this, new Arrangement.Ordered(keys, offset), 0, graph);
        return sorted.connect(input.connect(graph), sorted::collect, SortedRows::plainEmitter);
    }
}
