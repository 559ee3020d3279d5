package dev.sheaf.physical.sort;

import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.DomainSelector;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sort that need only get its first {@code count} rows right; a limit above it drops the rest. Each worker keeps its
 * own best rows, and all reject by the best cutoff that any has found.
 *
 * @param filter gets that cutoff, as a bound on the first key
 */
public record TopKExec(
        Exec input,
        List<SortColumn> keys,
        int count,
        @Nullable DynamicFilter filter) implements Exec {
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
        return count + " by " + keys + (filter == null ? "" : " produces=" + filter.name());
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var sorted = new SortedRows(this, new Arrangement.Ordered(keys, 0), 0, graph);
        var cutoff = new Cutoff(keys, filter == null ? new SharedBound() : graph.bound(filter));
        Sink sink = worker -> new BestRows(sorted, cutoff, worker);
        return sorted.connect(input.connect(graph), sink, SortedRows::plainEmitter);
    }

    private final class BestRows implements BatchConsumer {
        private final SortedRows sorted;
        private final Supplier<SortBuffer> lentBuffer;
        private final Cutoff cutoff;
        private final DomainSelector selector;

        private long trimAt = count;

        /** The buffer that the morsel in hand has put rows in. */
        private @Nullable SortBuffer filled;

        BestRows(SortedRows sorted, Cutoff cutoff, Worker worker) {
            this.sorted = sorted;
            this.cutoff = cutoff;

            this.selector = new DomainSelector(keys.getFirst().type(), worker.memory(name()));
            // In this order, so that the buffer is trimmed before it is given back.
            worker.afterEachMorsel(this::trimEarly);
            this.lentBuffer = sorted.lendBuffers(worker);
        }

        @Override
        public boolean push(Batch batch) {
            Domain wanted = cutoff.domain();
            Vector firstKey = batch.column(keys.getFirst().index());
            SortBuffer buffer = lentBuffer.get();
            filled = buffer;
            buffer.rows()
                    .append(
                            batch.columns(),
                            wanted == null ? batch.rows() : selector.select(wanted, firstKey, batch.rows()));
            // A short list is cheaper to trim than to spill.
            if (buffer.size() >= trimAt && (count <= Batch.CAPACITY || sorted.hasRoom(buffer))) {
                trim(buffer);
            }
            sorted.spillIfFull(buffer, count);
            return true;
        }

        /** The scan chooses its next morsel by the cutoff, so a short list is worth trimming early. */
        private void trimEarly() {
            if (filled != null && filled.size() > count && count <= Batch.CAPACITY) {
                trim(filled);
            }
            filled = null;
        }

        private void trim(SortBuffer buffer) {
            int[] order = buffer.sort(keys);
            cutoff.offer(buffer.rows()
                    .column(keys.getFirst().index())
                    .get(order[count - 1], keys.getFirst().type()));
            buffer.retain(Arrays.copyOf(order, count));
            trimAt = 2L * count + Batch.CAPACITY / 8;
        }
    }
}
