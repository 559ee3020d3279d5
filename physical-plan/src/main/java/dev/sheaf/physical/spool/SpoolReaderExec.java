package dev.sheaf.physical.spool;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.scan.ScanReader;
import java.util.List;

/**
 * Reader {@code index} of the plan's spool {@code ordinal}.
 *
 * @param buffered whether the planner chose a buffer for it. Any other reader gets one only if it turns out to need it.
 */
public record SpoolReaderExec(int ordinal, int index, ScanReader reader, boolean buffered) implements Exec {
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
        return "#" + ordinal + (buffered ? " buffered " : " ") + reader;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return graph.spool(ordinal).reader(index, this, buffered);
    }
}
