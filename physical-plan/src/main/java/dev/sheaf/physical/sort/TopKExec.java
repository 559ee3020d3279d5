package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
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
import java.util.stream.IntStream;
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
        var sorted = new SortedRows(this, types(), keys, keys, graph);
        var cutoff = new Cutoff(keys, filter == null ? new SharedBound() : graph.bound(filter));
        Sink sink = worker -> new BestRows(sorted.collector().newPart(), cutoff, worker);
        return sorted.connect(input.connect(graph), sink, (_, output) -> SortedRows.plainEmitter(output));
    }

    private final class BestRows implements BatchConsumer {
        private final RowBuffer rows;
        private final RowBuffer spare;
        private final Cutoff cutoff;
        private final DomainSelector selector;
        private final MemoryReservation memory;
        private long trimAt = count;

        BestRows(RowBuffer rows, Cutoff cutoff, Worker worker) {
            this.rows = rows;
            this.cutoff = cutoff;
            this.memory = worker.memory(name());
            this.spare = new RowBuffer(types(), 0, memory);
            this.selector = new DomainSelector(keys.getFirst().type(), memory);
            // The scan chooses its next morsel by the cutoff, so a short list is worth trimming early.
            worker.afterEachMorsel(() -> {
                if (rows.size() > count && count <= Batch.CAPACITY) {
                    trim();
                }
            });
        }

        @Override
        public boolean push(Batch batch) {
            Domain wanted = cutoff.domain();
            Vector firstKey = batch.column(keys.getFirst().index());
            rows.append(
                    batch.columns(), wanted == null ? batch.rows() : selector.select(wanted, firstKey, batch.rows()));
            if (rows.size() >= trimAt) {
                trim();
            }
            return true;
        }

        private void trim() {
            int[] order = IntStream.range(0, rows.size()).toArray();
            RowSorter.sort(rows, keys, order, memory);
            cutoff.offer(rows.column(keys.getFirst().index())
                    .get(order[count - 1], keys.getFirst().type()));
            spare.clear();
            SortedRows.plainEmitter(batch -> {
                        spare.append(batch.columns(), batch.rows());
                        return true;
                    })
                    .emit(rows, Arrays.copyOf(order, count));
            rows.clear();
            rows.appendAll(spare);
            trimAt = 2L * count + Batch.CAPACITY / 8;
        }
    }
}
