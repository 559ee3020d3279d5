package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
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
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A parallel sort. The collected rows are {@linkplain SortedBuckets dealt} into buckets, by key range or by the hash of their
 * partition, and each bucket is then sorted and passed on as one morsel, so nothing needs merging.
 *
 * <p>A buffer that outgrows the budget is sorted and written to {@link SortedRuns}. If any is, all are in the end, and
 * a morsel is the merge of one key range.
 */
public final class SortedRows {
    /** A row's place in the order, and what sorting it takes. */
    private static final int BYTES_PER_ROW = Integer.BYTES + RowSorter.BYTES_PER_ROW;

    private final Exec owner;
    private final PipelineGraph graph;
    private final MemoryReservation memory;
    private final int bytesPerRow;
    private final Overflow overflow;
    private final SinkStates<SortBuffer> buffers;
    private final SortedBuckets buckets;
    private final SortedRuns runs;
    private List<SortBuffer> leftovers = List.of();

    /** One worker's way to pass on sorted rows. */
    @FunctionalInterface
    public interface Emitter {
        boolean emit(RowBuffer rows, int[] order);

        /** Passes on a morsel of a sort in memory. */
        default boolean emitAfter(long rowsBefore, RowBuffer rows, int[] order) {
            return emit(rows, order);
        }

        /** Passes on a morsel of a sort that spilled. A piece may end among rows that would have shared a bucket. */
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
     * @param emitterBytesPerRow the memory that its emitters take for each row of a bucket
     */
    public SortedRows(Exec owner, Arrangement arrangement, int emitterBytesPerRow, PipelineGraph graph) {
        this.owner = owner;
        this.graph = graph;
        List<DataType> types = owner.inputs().getFirst().types();
        this.memory = graph.memory(owner.name());
        MemoryReservation chunkMemory = memory.child();
        this.bytesPerRow = BYTES_PER_ROW + emitterBytesPerRow;
        this.overflow = new Overflow(owner, graph);
        this.buffers = new SinkStates<>(() -> new SortBuffer(types, chunkMemory.child()));
        this.buckets = new SortedBuckets(types, arrangement, bytesPerRow, chunkMemory, memory);
        this.runs = new SortedRuns(types, arrangement, overflow, memory);
    }

    public Overflow overflow() {
        return overflow;
    }

    /** The sink that keeps every row. */
    public BatchConsumer collect(Worker worker) {
        Supplier<SortBuffer> lent = lendBuffers(worker);
        return batch -> {
            SortBuffer buffer = lent.get();
            buffer.rows().append(batch.columns(), batch.rows());
            buffer.startChunkIfFull(bytesPerRow);
            spillIfFull(buffer, Integer.MAX_VALUE);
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
        Step prepared = input.into(owner, sink, phases().toArray(Work[]::new));
        return graph.from(owner, source(emitters)).after(prepared).onEnd(this::close);
    }

    /** What must run, one after the other, between the sink and the {@link #source}. */
    public List<Work> phases() {
        return List.of(
                Work.of(this::endInput, buffer -> runs.take(leftovers.get(buffer), Integer.MAX_VALUE)),
                buckets.dealing(),
                buckets.presorting());
    }

    public Source source(Function<BatchConsumer, Emitter> emitters) {
        return new Source() {
            @Override
            public int begin() {
                return runs.isEmpty() ? buckets.begin() : runs.divide(graph.threads());
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                Emitter emitter = emitters.apply(output);
                return morsel -> {
                    try (MemoryReservation account = memory.sibling()) {
                        return runs.isEmpty()
                                ? buckets.emit(morsel, emitter, account)
                                : emitter.emitMerged(runs.merge(morsel, account));
                    }
                };
            }
        };
    }

    /** Call when the source's pipeline has ended. */
    public void close() {
        memory.close();
        overflow.close();
    }

    /** Returns the number of buffers that are left to spill. */
    private int endInput() {
        List<SortBuffer> all = buffers.takeAll();
        if (runs.isEmpty()) {
            buckets.take(all, graph.threads());
        } else {
            leftovers = all;
        }
        return leftovers.size();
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
}
