package dev.sheaf.physical.window;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.SinkStates;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.sort.SortedRows;
import dev.sheaf.physical.spill.BatchStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a window whose calls all aggregate whole partitions, without a sort. Each worker aggregates its rows
 * by hashing, and stores them with their partitions' numbers. Once the workers' totals are merged, the stored rows are
 * passed on with their results.
 *
 * <p>If the partitions turn out too many for the processor's cache or for the budget, all rows go to the sort after all.
 */
final class HashedWindow {
    private static final int MAX_PARTITIONS = 1 << 17;
    private static final int BATCHES_PER_MORSEL = 16;

    private final WindowExec window;
    private final SortedRows sorted;
    private final PipelineGraph graph;
    private final int width;
    private final MemoryReservation memory;
    private final MemoryReservation totalsMemory;
    private final BatchStore store;
    private final SinkStates<PartitionTotals> totals;

    /** The batches of each morsel. Whoever takes them empties its list. */
    private final List<List<Stored>> morsels = new ArrayList<>();

    private volatile boolean sorts;

    /** For each worker's totals, the row of {@link #results} that each of its partitions has. */
    private final Map<PartitionTotals, int[]> resultRows = new HashMap<>();

    private @Nullable RowBuffer results;

    /** A batch whose last column holds the numbers of partitions in {@code totals}. */
    private record Stored(BatchStore.Ticket ticket, PartitionTotals totals) {}

    HashedWindow(WindowExec window, SortedRows sorted, PipelineGraph graph) {
        List<DataType> types = new ArrayList<>(window.input().types());
        this.window = window;
        this.sorted = sorted;
        this.graph = graph;
        this.width = types.size();
        this.memory = graph.memory(window.name());
        this.totalsMemory = memory.child();
        this.totals = new SinkStates<>(() -> new PartitionTotals(window, totalsMemory.child()));
        types.add(DataType.INTEGER);
        this.store = graph.store(window.name(), List.copyOf(types), graph.metrics(window));
    }

    static boolean canCompute(WindowExec window) {
        return window.orderBy().isEmpty()
                && window.peerOrder().isEmpty()
                && window.calls().stream().allMatch(HashedWindow::hasSmallTotal);
    }

    private static boolean hasSmallTotal(WindowSpec call) {
        return call.function() instanceof WindowFunction.Aggregation(AggregateFunction function, boolean distinct)
                && !distinct
                && Partitions.isWhole(call.frame(), List.of())
                && !call.type().isBytes()
                && function.stateTypes(call.site()).stream().noneMatch(DataType::isBytes);
    }

    Flow connect(Flow input, Function<BatchConsumer, SortedRows.Emitter> emitters) {
        Work[] phases =
                Stream.concat(Stream.of(finishing()), sorted.phases().stream()).toArray(Work[]::new);
        Step prepared = input.into(window, this::collect, phases);
        Source sortedSource = sorted.source(emitters);
        Source source = new Source() {
            @Override
            public int begin() {
                return sorts ? sortedSource.begin() : morsels.size();
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                return sorts ? sortedSource.open(worker, output) : withResults(output);
            }
        };
        return graph.from(window, source)
                .after(prepared)
                .onEnd(sorted::close)
                .onEnd(store::close)
                .onEnd(memory::close);
    }

    private BatchConsumer collect(Worker worker) {
        BatchConsumer toSort = sorted.collect(worker);
        Supplier<PartitionTotals> lent = totals.lendTo(worker);
        var numbers = new FixedVector(Batch.CAPACITY, worker.memory(window.name()));
        return batch -> {
            if (sorts) {
                return toSort.push(batch);
            }
            PartitionTotals own = lent.get();
            int[] partitions = own.add(batch);
            long[] values = numbers.values();
            for (int row = 0, end = batch.rows().end(); row < end; row++) {
                values[row] = partitions[row];
            }
            Vector[] columns = Arrays.copyOf(batch.columns(), width + 1, Vector[].class);
            columns[width] = numbers;
            keep(new Stored(store.put(new Batch(columns, batch.rows())), own));
            if (own.size() > MAX_PARTITIONS || !own.hasRoom()) {
                sorts = true;
            }
            return true;
        };
    }

    private synchronized void keep(Stored batch) {
        if (morsels.isEmpty() || morsels.getLast().size() == BATCHES_PER_MORSEL) {
            morsels.add(new ArrayList<>());
        }
        morsels.getLast().add(batch);
    }

    /** Merges the totals, or hands the stored rows to the sort. */
    private Work finishing() {
        return new Work() {
            @Override
            public int begin() {
                if (!sorts) {
                    merge(totals.takeAll());
                    return 0;
                }
                totalsMemory.close();
                return morsels.size();
            }

            @Override
            public Task open(Worker worker) {
                BatchConsumer toSort = sorted.collect(worker);
                return replaying((batch, _) -> {
                    Checkpoint.pass();
                    return toSort.push(new Batch(Arrays.copyOf(batch.columns(), width), batch.rows()));
                });
            }
        };
    }

    private void merge(List<PartitionTotals> all) {
        if (!all.isEmpty()) {
            PartitionTotals merged = all.removeLast();
            resultRows.put(merged, IntStream.range(0, merged.size()).toArray());
            all.forEach(other -> resultRows.put(other, merged.absorb(other)));
            results = merged.results();
        }
    }

    private Work.Task replaying(BiPredicate<Batch, PartitionTotals> consumer) {
        return morsel -> {
            List<Stored> batches = morsels.get(morsel);
            boolean wantsMore = true;
            while (wantsMore && !batches.isEmpty()) {
                Stored next = batches.removeFirst();
                wantsMore = consumer.test(store.take(next.ticket()), next.totals());
            }
            return wantsMore;
        };
    }

    private Work.Task withResults(BatchConsumer output) {
        var rows = new int[Batch.CAPACITY];
        Vector[] views = Objects.requireNonNull(results).view(rows);
        return replaying((batch, numbering) -> {
            int[] rowOfPartition = Objects.requireNonNull(resultRows.get(numbering));
            long[] partitions = ((FixedVector) batch.column(width)).values();
            for (int row = 0; row < batch.count(); row++) {
                rows[row] = rowOfPartition[(int) partitions[row]];
            }
            Vector[] columns = Arrays.copyOf(batch.columns(), width + views.length, Vector[].class);
            System.arraycopy(views, 0, columns, width, views.length);
            return output.push(new Batch(columns, batch.rows()));
        });
    }
}
