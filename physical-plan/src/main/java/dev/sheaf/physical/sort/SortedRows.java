package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Buckets;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.RowCollector;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * A parallel sample sort. The collected rows are dealt into buckets of consecutive key ranges, and each bucket is then
 * sorted and passed on as one morsel, so nothing needs merging.
 */
public final class SortedRows {
    private static final int ROWS_PER_BUCKET = 1 << 16;
    private static final int BUCKETS_PER_THREAD = 2;
    private static final int SAMPLES_PER_BUCKET = 64;

    private final Exec owner;
    private final PipelineGraph graph;
    private final List<SortColumn> keys;
    private final List<SortColumn> bucketKeys;
    private final MemoryReservation memory;
    private final RowCollector collector;
    private RowBuffer rows;
    private int[] splitters = {};
    private int[] bucketOfRow = {};
    private int[][] buckets = {};

    /** One worker's way to pass on a sorted bucket. */
    @FunctionalInterface
    public interface Emitter {
        boolean emit(RowBuffer rows, int[] order);
    }

    /** Rows that tie on {@code bucketKeys}, a prefix of {@code keys}, land in one bucket. */
    public SortedRows(
            Exec owner, List<DataType> types, List<SortColumn> keys, List<SortColumn> bucketKeys, PipelineGraph graph) {
        this.owner = owner;
        this.graph = graph;
        this.keys = keys;
        this.bucketKeys = bucketKeys;
        this.memory = graph.memory(owner.name());
        this.collector = new RowCollector(types, memory);
        this.rows = new RowBuffer(types, 0, memory);
    }

    public RowCollector collector() {
        return collector;
    }

    /** Ends {@code input} in {@code sink}, which fills the collector, and returns the pipeline of the sorted rows. */
    public Flow connect(Flow input, Sink sink, BiFunction<Worker, BatchConsumer, Emitter> emitters) {
        Step dealt = input.into(owner, sink, Work.of(this::chooseSplitters, this::deal));
        Source source = new Source() {
            @Override
            public int begin() {
                buckets = Buckets.of(bucketOfRow, splitters.length + 1);
                return buckets.length;
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                Emitter emitter = emitters.apply(worker, output);
                return bucket -> {
                    RowSorter.sort(rows, keys, buckets[bucket], memory);
                    return emitter.emit(rows, buckets[bucket]);
                };
            }
        };
        return graph.from(owner, source).after(dealt).onEnd(memory::close);
    }

    /** Passes the rows on as they are. */
    static Emitter plainEmitter(BatchConsumer output) {
        var positions = new int[Batch.CAPACITY];
        return (rows, order) -> {
            Vector[] columns = rows.view(positions);
            boolean wantsMore = true;
            for (int from = 0; wantsMore && from < order.length; from += Batch.CAPACITY) {
                int count = Math.min(Batch.CAPACITY, order.length - from);
                System.arraycopy(order, from, positions, 0, count);
                wantsMore = output.push(new Batch(columns, Selection.first(count)));
            }
            return wantsMore;
        };
    }

    /** Returns the number of slices to deal. */
    private int chooseSplitters() {
        rows = collector.combine();
        bucketOfRow = memory.ints(rows.size());
        memory.reserve((long) rows.size() * Integer.BYTES);
        int count = Math.min(rows.size() / ROWS_PER_BUCKET, graph.threads() * BUCKETS_PER_THREAD);
        if (count < 2 || graph.threads() == 1 || bucketKeys.isEmpty()) {
            return 0;
        }
        int[] sample = new SplittableRandom(0)
                .ints((long) count * SAMPLES_PER_BUCKET, 0, rows.size())
                .toArray();
        RowSorter.sort(rows, bucketKeys, sample, memory);
        splitters = IntStream.range(1, count)
                .map(i -> sample[i * SAMPLES_PER_BUCKET])
                .toArray();
        return Math.ceilDiv(rows.size(), ROWS_PER_BUCKET);
    }

    private void deal(int slice) {
        var comparator = new RowComparator(rows, bucketKeys);
        int from = slice * ROWS_PER_BUCKET;
        for (int row = from; row < rows.size() && row - from < ROWS_PER_BUCKET; row++) {
            int low = 0;
            for (int high = splitters.length; low < high; ) {
                int middle = (low + high) >>> 1;
                if (comparator.compare(row, splitters[middle]) < 0) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            bucketOfRow[row] = low;
        }
    }
}
