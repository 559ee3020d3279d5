package dev.sheaf.physical.spool;

import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.scan.ScanReader;
import java.util.List;

/**
 * Runs {@code input} once for all its {@link SpoolReaderExec}s. It belongs to none of them, so a plan lists it apart.
 *
 * @param readers what each wants of the input's columns; for a table scan, the readers of its request
 */
public record SpoolExec(String label, Exec input, List<ScanReader> readers) {
    /** Adds the producer to {@code graph}, under the next ordinal. */
    public void connect(PipelineGraph graph) {
        if (input instanceof TableScanExec table
                && table.scan().request().readers().size() > 1) {
            graph.share(table.spool(graph));
            return;
        }
        Flow flow = input.connect(graph);
        var spool = new Spool(graph, readers, "SpoolExec");
        var metrics = new Metrics();
        spool.setProducers(flow.into(metrics, worker -> spool.open(worker, metrics)));
        graph.share(spool);
    }
}
