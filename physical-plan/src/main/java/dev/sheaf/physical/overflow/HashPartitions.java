package dev.sheaf.physical.overflow;

import dev.sheaf.exec.hash.KeyHasher;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Buckets;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.RunWriter;
import dev.sheaf.physical.spill.SpillRun;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows on disk, split by the hash of their keys. Equal keys of equal types land in the same partition of every instance
 * of a level, and each level splits independently of the others, so a partition that is too large can be split again.
 * Any number of workers write; then one calls {@link #finish}.
 */
public final class HashPartitions {
    public static final int COUNT = 32;

    /** Keys that are still together here have the same hash, most likely. */
    public static final int LAST_LEVEL = 7;

    private final Overflow overflow;
    private final List<DataType> types;
    private final List<Integer> keys;
    private final int level;

    /** Made on first use, because most operators never spill. Each is its own lock. */
    private List<RunWriter> writers = List.of();

    /** Without {@code keys}, which are columns, all rows land in one partition. */
    public HashPartitions(Overflow overflow, List<DataType> types, List<Integer> keys, int level) {
        this.overflow = overflow;
        this.types = types;
        this.keys = keys;
        this.level = level;
    }

    /** One worker's way to write. */
    public BatchConsumer open() {
        return new Dealer(writers());
    }

    /** The partitions, each of which its reader closes. */
    public List<SpillRun> finish() {
        return writers().stream().map(RunWriter::finish).toList();
    }

    private synchronized List<RunWriter> writers() {
        if (writers.isEmpty()) {
            writers = Stream.generate(() -> overflow.newRun(types)).limit(COUNT).toList();
        }
        return writers;
    }

    private final class Dealer implements BatchConsumer {
        private final List<RunWriter> targets;
        private final List<DataType> keyTypes = keys.stream().map(types::get).toList();
        private final int[] hashes = new int[Batch.CAPACITY];
        private final Selection share = new Selection();

        Dealer(List<RunWriter> targets) {
            this.targets = targets;
        }

        @Override
        public boolean push(Batch batch) {
            int[] rows = batch.rows().rows();
            int[][] members = Buckets.of(partitionsOf(batch), COUNT);
            for (int partition = 0; partition < COUNT; partition++) {
                for (int i = 0; i < members[partition].length; i++) {
                    share.rows()[i] = rows[members[partition][i]];
                }
                RunWriter target = targets.get(partition);
                synchronized (target) {
                    target.append(batch.columns(), share.setCount(members[partition].length));
                }
            }
            return true;
        }

        private int[] partitionsOf(Batch batch) {
            KeyHasher.hash(keys.stream().map(batch::column).toArray(Vector[]::new), keyTypes, batch.rows(), hashes);
            int[] rows = batch.rows().rows();
            var partitions = new int[batch.count()];
            for (int i = 0; i < partitions.length; i++) {
                // Hashed again, because the table that will hold a partition needs all bits of the first hash to vary.
                int hash = KeyHasher.hash((long) hashes[rows[i]] << Byte.SIZE | level);
                partitions[i] = KeyHasher.partition(hash, COUNT);
            }
            return partitions;
        }
    }
}
