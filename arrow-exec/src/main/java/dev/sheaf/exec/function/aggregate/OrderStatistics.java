package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;

/** Finds the value that a place would hold after sorting, in linear time. */
final class OrderStatistics {
    private static final int SORT_BELOW = 32;

    /** Far more than sound pivots need for any array. An input that defeats them is sorted instead. */
    private static final int MAX_ROUNDS = 96;

    private OrderStatistics() {}

    /** Reorders {@code values} so that none before {@code place} is greater, and none after it less. */
    static long select(long[] values, int place) {
        int first = 0;
        int last = values.length - 1;
        for (int round = 0; round < MAX_ROUNDS && last - first >= SORT_BELOW; round++) {
            if (last - first > Batch.CAPACITY) {
                Checkpoint.pass();
            }
            int split = partition(values, first, last);
            if (place <= split) {
                last = split;
            } else {
                first = split + 1;
            }
        }
        Arrays.sort(values, first, last + 1);
        return values[place];
    }

    /** Hoare's scheme, which splits equal values evenly. Returns the last index of the lower part. */
    private static int partition(long[] values, int first, int last) {
        long pivot = values[(first + last) >>> 1];
        int left = first - 1;
        int right = last + 1;
        while (true) {
            do {
                left++;
            } while (values[left] < pivot);
            do {
                right--;
            } while (values[right] > pivot);
            if (left >= right) {
                return right;
            }
            long moved = values[left];
            values[left] = values[right];
            values[right] = moved;
        }
    }
}
