package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The steps of a sort that stayed in memory. They have nothing to do unless it {@linkplain #take takes} rows. */
final class SortedBuckets {
    /** A bucket of a few columns, and what sorting it takes, then fit in a processor's second-level cache. */
    private static final int ROWS_PER_BUCKET = 1 << 14;

    /** Fewer rows are quicker to sort than to deal. */
    private static final int LEAST_ROWS_TO_DEAL = 1 << 16;

    private final List<DataType> types;
    private final Arrangement arrangement;
    private final int scratchBytesPerRow;
    private final MemoryReservation chunkMemory;
    private final MemoryReservation memory;
    private DealtRows rows;
    private @Nullable Dealer dealer;
    private int threads;
    private long bytesPerRow;

    /** The buckets of the only partition, once they are sorted. */
    private RowBuffer[] presorted = {};

    private final MemoryReservation presortedMemory;

    /** The buckets before this one are sorted already, or lie wholly within an offset. */
    private int firstToSort;

    /** By bucket, and last the number of all rows. */
    private long[] rowsBefore = {};

    private final AtomicLong rowsLeft = new AtomicLong();
    private long mostRowsAtOnce;

    SortedBuckets(
            List<DataType> types,
            Arrangement arrangement,
            int scratchBytesPerRow,
            MemoryReservation chunkMemory,
            MemoryReservation memory) {
        this.types = types;
        this.arrangement = arrangement;
        this.scratchBytesPerRow = scratchBytesPerRow;
        this.chunkMemory = chunkMemory;
        this.memory = memory;
        this.presortedMemory = memory.child();
        this.rows = new DealtRows(types, List.of(), 0, chunkMemory);
    }

    void take(List<SortBuffer> buffers, int workers) {
        List<RowBuffer> chunks =
                buffers.stream().flatMap(buffer -> buffer.chunks().stream()).toList();
        long count = buffers.stream().mapToLong(SortBuffer::size).sum();
        long bytes = buffers.stream().mapToLong(SortBuffer::finish).sum();
        threads = workers;
        bytesPerRow = scratchBytesPerRow + bytes / Math.max(count, 1);
        rowsLeft.set(count);
        mostRowsAtOnce = count;
        expectToSort(0);
        int buckets = 1;
        if (count >= LEAST_ROWS_TO_DEAL && !arrangement.keys().isEmpty()) {
            buckets = (int) Math.min(count / ROWS_PER_BUCKET, Dealer.MAX_BUCKETS);
            dealer = arrangement instanceof Arrangement.Partitioned && !isOnePartition()
                    ? new Dealer.ByHash(arrangement.together(), buckets)
                    : Dealer.ByRange.sampling(
                            chunks,
                            types,
                            isOnePartition() ? arrangement.keys() : arrangement.together(),
                            buckets,
                            chunkMemory);
        }
        rows = new DealtRows(types, chunks, buckets, chunkMemory);
    }

    private boolean isOnePartition() {
        return arrangement instanceof Arrangement.Partitioned
                && arrangement.together().isEmpty();
    }

    /** Keeps other operators from taking the memory that the buckets yet to be sorted will need. */
    private void expectToSort(long sortedRows) {
        memory.expect(Math.min(rowsLeft.addAndGet(-sortedRows), mostRowsAtOnce) * bytesPerRow);
    }

    Work dealing() {
        return new Work() {
            @Override
            public int begin() {
                return dealer == null ? 0 : rows.chunks();
            }

            @Override
            public Task open(Worker worker) {
                return rows.dealing(Objects.requireNonNull(dealer));
            }
        };
    }

    /** Only one worker can take a partition. If it is the only one, all workers first sort its key ranges. */
    Work presorting() {
        return Work.of(this::beginPresorting, bucket -> {
            try (MemoryReservation scratch = memory.sibling()) {
                RowBuffer unsorted = rows.take(bucket, scratch);
                int[] order = RowSorter.sorted(unsorted, arrangement.keys(), scratch);
                presorted[bucket] = new RowBuffer(types, order.length, presortedMemory);
                presorted[bucket].append(unsorted, order);
            }
        });
    }

    private int beginPresorting() {
        presorted = new RowBuffer[isOnePartition() && dealer != null ? rows.buckets() : 0];
        return presorted.length;
    }

    /** Returns the number of morsels. */
    int begin() {
        if (presorted.length > 0) {
            rows = new DealtRows(types, List.of(presorted), 1, presortedMemory);
            presorted = new RowBuffer[0];
            firstToSort = 1;
        }
        long[] sizes = IntStream.range(0, rows.buckets()).mapToLong(rows::size).toArray();
        long offset = arrangement instanceof Arrangement.Ordered ordered ? ordered.offset() : 0;
        rowsBefore = new long[sizes.length + 1];
        for (int bucket = 0; bucket < sizes.length; bucket++) {
            rowsBefore[bucket + 1] = rowsBefore[bucket] + sizes[bucket];
            firstToSort = rowsBefore[bucket + 1] <= offset ? bucket + 1 : firstToSort;
        }
        mostRowsAtOnce = threads * Arrays.stream(sizes).max().orElse(0);
        expectToSort(0);
        return sizes.length;
    }

    /** Passes one bucket on, and returns false if no more rows are wanted. */
    boolean emit(int bucket, SortedRows.Emitter emitter, MemoryReservation account) {
        RowBuffer taken = rows.take(bucket, account);
        int[] order =
                bucket < firstToSort ? RowSorter.unsorted(taken) : RowSorter.sorted(taken, arrangement.keys(), account);
        account.reserve(account.footprint((long) order.length * Integer.BYTES));
        expectToSort(order.length);
        return order.length == 0 || emitter.emitAfter(rowsBefore[bucket], taken, order);
    }
}
