package dev.sheaf.physical.spool;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.scan.ScanReader;
import java.util.List;

/** Reader {@code index} of the plan's spool {@code ordinal}. */
public record SpoolReaderExec(int ordinal, int index, ScanReader reader) implements Exec {
    @Override
    public List<DataType> types() {
        return reader.types();
    }

    @Override
    public List<Exec> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return "#" + ordinal + " " + reader;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return graph.spool(ordinal).reader(index, this);
    }
}
