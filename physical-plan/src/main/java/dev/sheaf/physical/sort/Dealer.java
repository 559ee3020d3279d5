package dev.sheaf.physical.sort;

import dev.sheaf.exec.hash.KeyHasher;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Decides the bucket of each row. Rows that tie on its keys share one, and keep their order. Thread-safe. */
sealed interface Dealer {
    /** With more, a bucket's share of a chunk would be too few rows to copy quickly. */
    int MAX_BUCKETS = 512;

    /** The rows of bucket {@code b} are those that {@code order} lists from {@code starts[b]} to before {@code starts[b + 1]}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Dealt(int[] order, int[] starts) {}

    /** It may append rows to {@code chunk}, which the result then leaves out. */
    Dealt deal(RowBuffer chunk, MemoryReservation memory);

    /** Buckets in no order. */
    record ByHash(List<SortColumn> keys, int buckets) implements Dealer {
        @Override
        public Dealt deal(RowBuffer chunk, MemoryReservation memory) {
            List<DataType> types = keys.stream().map(SortColumn::type).toList();
            int[] bucketOfRow = memory.ints(chunk.size());
            var hashes = new int[Batch.CAPACITY];
            var starts = new int[buckets + 1];
            chunk.forEachSlice(0, chunk.size(), (first, columns, rows) -> {
                KeyHasher.hash(SortColumn.columnsOf(keys, columns), types, rows, hashes);
                for (int i = 0; i < rows.count(); i++) {
                    int bucket = KeyHasher.partition(hashes[i], buckets);
                    bucketOfRow[first + i] = bucket;
                    starts[bucket + 1]++;
                }
            });
            for (int bucket = 0; bucket < buckets; bucket++) {
                starts[bucket + 1] += starts[bucket];
            }
            int[] order = memory.ints(chunk.size());
            scatter(bucketOfRow, starts.clone(), order);
            return new Dealt(order, starts);
        }

        private static void scatter(int[] bucketOfRow, int[] next, int[] order) {
            for (int row = 0; row < bucketOfRow.length; row++) {
                order[next[bucketOfRow[row]]++] = row;
            }
        }
    }

    /** Buckets of consecutive key ranges, each but the last of which ends with the ties of one of the sorted {@code splitters}. */
    record ByRange(List<SortColumn> keys, RowBuffer splitters) implements Dealer {
        private static final int SAMPLES_PER_BUCKET = 16;

        /** Takes its splitters from a random sample. */
        static ByRange sampling(
                List<RowBuffer> chunks,
                List<DataType> types,
                List<SortColumn> keys,
                int buckets,
                MemoryReservation memory) {
            long rows = chunks.stream().mapToLong(RowBuffer::size).sum();
            var random = new SplittableRandom(0);
            var splitters = new RowBuffer(types, 0, memory);
            try (MemoryReservation scratch = memory.sibling()) {
                var sample = new RowBuffer(types, 0, scratch);
                for (RowBuffer chunk : chunks) {
                    long share = Math.ceilDiv((long) chunk.size() * buckets * SAMPLES_PER_BUCKET, rows);
                    sample.append(chunk, random.ints(share, 0, chunk.size()).toArray());
                }
                int[] order = RowSorter.sorted(sample, keys, scratch);
                splitters.append(
                        sample,
                        IntStream.range(1, buckets)
                                .map(i -> order[(int) ((long) i * order.length / buckets)])
                                .toArray());
            }
            return new ByRange(keys, splitters);
        }

        @Override
        public Dealt deal(RowBuffer chunk, MemoryReservation memory) {
            int size = chunk.size();
            chunk.appendAll(splitters);
            int[] withSplitters = RowSorter.around(size, chunk, keys, memory);
            int[] order = memory.ints(size);
            var starts = new int[splitters.size() + 2];
            int count = 0;
            for (int row : withSplitters) {
                if (row < size) {
                    order[count++] = row;
                } else {
                    starts[row - size + 1] = count;
                }
            }
            starts[starts.length - 1] = size;
            return new Dealt(order, starts);
        }
    }
}
