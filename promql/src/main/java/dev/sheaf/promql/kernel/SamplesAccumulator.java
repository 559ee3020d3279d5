package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.aggregate.BytesAccumulator;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** Gathers {@link Samples} for each group, and gives them in time order. */
abstract class SamplesAccumulator extends BytesAccumulator {
    private final SampleSorter sorter;
    private final Samples group = new Samples();

    SamplesAccumulator(MemoryReservation memory) {
        super(memory);
        sorter = new SampleSorter(memory);
    }

    /** Compacts a group's sorted samples, which start at {@code data[start]}, and returns how many remain. */
    int keep(Samples sorted, byte[] data, int start) {
        return sorted.size();
    }

    @Override
    public final void writeResults(int[] groups, int count, FlatVector results) {
        var blobs = (BytesVector) results;
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += bytes.length(groups[i]);
        }
        blobs.reserveBytes(total);
        for (int i = 0; i < count; i++) {
            int length = bytes.length(groups[i]);
            int start = blobs.allocate(i, length);
            sorter.sort(bytes.data(groups[i]), length, blobs.data(), start);
            blobs.lengths()[i] = keep(group.open(blobs.data(), start, length), blobs.data(), start) * Samples.BYTES;
        }
    }
}
