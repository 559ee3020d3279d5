package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.pipeline.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The chunks of a sort in memory, as buckets. First each chunk is rearranged by bucket, and then each bucket is copied
 * together from a slice of every chunk. Both steps stay within the processor's cache, and so does sorting the bucket.
 */
final class DealtRows {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final List<RowBuffer> chunks;
    private final int buckets;

    /** By chunk, where each bucket starts. */
    private final int[][] starts;

    private final AtomicInteger bucketsLeft;

    /** All rows are in the first bucket until they are dealt. It closes {@code memory}, the chunks' account, when all are taken. */
    DealtRows(List<DataType> types, List<RowBuffer> chunks, int buckets, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        this.chunks = new ArrayList<>(chunks);
        this.buckets = buckets;
        this.starts = chunks.stream().map(chunk -> new int[] {0, chunk.size()}).toArray(int[][]::new);
        this.bucketsLeft = new AtomicInteger(buckets);
    }

    int chunks() {
        return starts.length;
    }

    int buckets() {
        return buckets;
    }

    /** One worker's way to deal chunks, by their numbers. Each takes over the arrays of the one before. */
    Work.Task dealing(Dealer dealer) {
        return new Work.Task() {
            private RowBuffer spare = new RowBuffer(types, SortBuffer.CHUNK_CAPACITY, memory);

            @Override
            public boolean run(int chunk) {
                try (MemoryReservation scratch = memory.sibling()) {
                    Dealer.Dealt dealt = dealer.deal(chunks.get(chunk), scratch);
                    spare.clear();
                    spare.append(chunks.get(chunk), dealt.order());
                    spare = chunks.set(chunk, spare);
                    starts[chunk] = dealt.starts();
                }
                return true;
            }
        };
    }

    long size(int bucket) {
        long size = 0;
        for (int[] ofChunk : starts) {
            size += ofChunk[bucket + 1] - ofChunk[bucket];
        }
        return size;
    }

    /** The rows of a bucket, in the order in which each worker collected them. Call once for each. */
    RowBuffer take(int bucket, MemoryReservation account) {
        if (buckets == 1 && chunks() == 1) {
            return chunks.getFirst();
        }
        RowBuffer rows = RowBuffer.copyOfSlices(slices(bucket), types, account);
        if (bucketsLeft.decrementAndGet() == 0) {
            chunks.clear();
            memory.close();
        }
        return rows;
    }

    private List<RowBuffer.Slice> slices(int bucket) {
        var slices = new ArrayList<RowBuffer.Slice>(chunks());
        for (int chunk = 0; chunk < chunks(); chunk++) {
            int first = starts[chunk][bucket];
            if (first < starts[chunk][bucket + 1]) {
                slices.add(new RowBuffer.Slice(chunks.get(chunk), first, starts[chunk][bucket + 1] - first));
            }
        }
        return slices;
    }
}
