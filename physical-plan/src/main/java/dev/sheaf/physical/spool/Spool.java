package dev.sheaf.physical.spool;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.FanOutPoint;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One execution's state of a producer and its readers. A scan with one reader is simply a spool with one tap. */
final class Spool implements FanOutPoint {
    private final PipelineGraph graph;
    private final List<ScanReader> readers;
    private final String owner;
    private final Tap[] taps;
    private final BitSet plannedBuffers = new BitSet();
    private List<Step> producers = List.of();

    Spool(PipelineGraph graph, List<ScanReader> readers, String owner) {
        this.graph = graph;
        this.readers = readers;
        this.owner = owner;
        this.taps = new Tap[readers.size()];
        graph.add(this);
    }

    void setProducers(List<Step> steps) {
        producers = steps;
    }

    @Override
    public Flow reader(int index, Exec exec, boolean buffered) {
        plannedBuffers.set(index, buffered);
        taps[index] = new Tap(graph, exec, readers.get(index));
        producers.forEach(taps[index].step()::needs);
        return graph.flow(taps[index].pipeline());
    }

    @Override
    public void fuseReaders() {
        for (int i = 0; i < taps.length; i++) {
            if (plannedBuffers.get(i) || !taps[i].step().fuseInto(producers)) {
                taps[i].useBuffer(graph);
            }
        }
    }

    @Override
    public void awaitFilters() {
        for (ScanReader reader : readers) {
            for (FilterTarget target : reader.dynamicFilters()) {
                Step publisher = graph.publisher(target.filter());
                if (publisher != null) {
                    producers.forEach(producer -> producer.preferAfter(publisher));
                }
            }
        }
    }

    boolean isOrderFree() {
        return Arrays.stream(taps).allMatch(tap -> tap.pipeline().isOrderFree());
    }

    boolean isAttached(int reader) {
        return taps[reader].isAttached();
    }

    boolean hasReaders() {
        return Arrays.stream(taps).anyMatch(Tap::isAttached);
    }

    FanOut open(Worker worker, Metrics metrics) {
        MemoryReservation memory = worker.memory(owner);
        return new FanOut(List.of(taps), new FilterTree(readers, graph::bound, memory), worker, memory, metrics);
    }
}
