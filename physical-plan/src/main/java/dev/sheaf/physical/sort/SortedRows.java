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
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.overflow.SinkStates;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A parallel sample sort. The collected rows are dealt into buckets of consecutive key ranges, and each bucket is then
 * sorted and passed on as one morsel, so nothing needs merging.
 *
 * <p>A buffer that outgrows the budget is sorted and written to {@link SortedRuns}. If any is, all are in the end, and
 * one worker merges them.
 */
public final class SortedRows {
    private static final int ROWS_PER_BUCKET = 1 << 16;
    private static final int BUCKETS_PER_THREAD = 2;
    private static final int SAMPLES_PER_BUCKET = 64;

    /** A row's bucket, its place there, and what sorting it takes. */
    private static final int BYTES_PER_ROW = 2 * Integer.BYTES + RowSorter.BYTES_PER_ROW;

    private final Exec owner;
    private final PipelineGraph graph;
    private final List<SortColumn> keys;
    private final List<SortColumn> bucketKeys;
    private final MemoryReservation memory;
    private final int bytesPerRow;
    private final Overflow overflow;
    private final SinkStates<SortBuffer> buffers;
    private final SortedRuns runs;
    private List<SortBuffer> leftovers = List.of();
    private final AtomicLong unsorted = new AtomicLong();
    private RowBuffer rows;
    private int[] splitters = {};
    private int[] bucketOfRow = {};
    private int[][] buckets = {};

    /** One worker's way to pass on a sorted bucket. */
    @FunctionalInterface
    public interface Emitter {
        boolean emit(RowBuffer rows, int[] order);

        /** Passes on all rows of a sort that spilled. A piece may end among rows that would have shared a bucket. */
        default boolean emitMerged(RunMerger pieces) {
            boolean wantsMore = true;
            while (wantsMore && pieces.advance()) {
                wantsMore = emit(pieces.rows(), pieces.order());
            }
            return wantsMore;
        }
    }

    /**
     * Sorts the only input of {@code owner}.
     *
     * @param bucketKeys a prefix of {@code keys}; rows that tie on them land in one bucket
     * @param emitterBytesPerRow the memory that its emitters take for each row of a bucket
     */
    public SortedRows(
            Exec owner,
            List<SortColumn> keys,
            List<SortColumn> bucketKeys,
            int emitterBytesPerRow,
            PipelineGraph graph) {
        List<DataType> types = owner.inputs().getFirst().types();
        this.owner = owner;
        this.graph = graph;
        this.keys = keys;
        this.bucketKeys = bucketKeys;
        this.memory = graph.memory(owner.name());
        this.bytesPerRow = BYTES_PER_ROW + emitterBytesPerRow;
        this.overflow = new Overflow(owner, graph);
        this.buffers = new SinkStates<>(() -> new SortBuffer(types, memory.child()));
        this.runs = new SortedRuns(types, keys, overflow);
        this.rows = new RowBuffer(types, 0, memory);
    }

    public Overflow overflow() {
        return overflow;
    }

    /** The sink that keeps every row. */
    public BatchConsumer collect(Worker worker) {
        Supplier<SortBuffer> buffer = lendBuffers(worker);
        return batch -> {
            buffer.get().rows().append(batch.columns(), batch.rows());
            spillIfFull(buffer.get(), Integer.MAX_VALUE);
            return true;
        };
    }

    Supplier<SortBuffer> lendBuffers(Worker worker) {
        return buffers.lendTo(worker);
    }

    boolean hasRoom(SortBuffer buffer) {
        return buffer.hasRoom(bytesPerRow);
    }

    /** Only the first {@code count} rows by the keys need be written. */
    void spillIfFull(SortBuffer buffer, int count) {
        if (!hasRoom(buffer)) {
            runs.take(buffer, count);
        }
    }

    /** Ends {@code input} in {@code sink}, which fills the buffers, and returns the pipeline of the sorted rows. */
    public Flow connect(Flow input, Sink sink, Function<BatchConsumer, Emitter> emitters) {
        Step dealt = input.into(owner, sink, Work.of(this::endInput, this::prepare));
        Source source = new Source() {
            @Override
            public int begin() {
                buckets = Buckets.of(bucketOfRow, splitters.length + 1);
                return buckets.length;
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                Emitter emitter = emitters.apply(output);
                if (!runs.isEmpty()) {
                    return _ -> emitter.emitMerged(runs.merge(memory));
                }
                return bucket -> {
                    RowSorter.sort(rows, keys, buckets[bucket], memory);
                    expectToSort(-buckets[bucket].length);
                    return emitter.emit(rows, buckets[bucket]);
                };
            }
        };
        return graph.from(owner, source).after(dealt).onEnd(memory::close).onEnd(overflow::close);
    }

    /** Passes the rows on as they are. */
    static Emitter plainEmitter(BatchConsumer output) {
        return (rows, order) -> push(rows, order, order.length, output);
    }

    /** Pushes the first {@code count} rows that {@code order} lists, and returns false if no more are wanted. */
    public static boolean push(RowBuffer rows, int[] order, int count, BatchConsumer output) {
        var positions = new int[Batch.CAPACITY];
        Vector[] columns = rows.view(positions);
        boolean wantsMore = true;
        for (int from = 0; wantsMore && from < count; from += Batch.CAPACITY) {
            int length = Math.min(Batch.CAPACITY, count - from);
            System.arraycopy(order, from, positions, 0, length);
            wantsMore = output.push(new Batch(columns, Selection.first(length)));
        }
        return wantsMore;
    }

    /** Returns the number of slices to deal, or of buffers to spill. */
    private int endInput() {
        leftovers = buffers.takeAll();
        if (!runs.isEmpty() || leftovers.isEmpty()) {
            return leftovers.size();
        }
        leftovers.sort(Comparator.comparingInt(SortBuffer::size));
        SortBuffer all = leftovers.removeLast();
        all.absorb(leftovers.reversed());
        rows = all.rows();
        return chooseSplitters();
    }

    private void prepare(int morsel) {
        if (runs.isEmpty()) {
            deal(morsel);
        } else {
            runs.take(leftovers.get(morsel), Integer.MAX_VALUE);
        }
    }

    /** Keeps other operators from taking the memory that the buckets yet to be sorted will need. */
    private void expectToSort(int moreRows) {
        memory.expect(unsorted.addAndGet(moreRows) * bytesPerRow);
    }

    private int chooseSplitters() {
        expectToSort(rows.size());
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
