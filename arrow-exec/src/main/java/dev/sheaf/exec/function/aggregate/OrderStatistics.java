package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;

/** Finds the values that some places would hold after sorting, each in linear time, and reorders the array to do so. */
final class OrderStatistics {
    private static final int SORT_BELOW = 16;

    /** Far more than sound pivots need for any array. An input that defeats them is sorted instead. */
    private static final int MAX_ROUNDS = 96;

    private final long[] values;
    private final int size;

    /** The place last found, or -1. No value before it is greater and none after it less, so later searches skip a side. */
    private int settled = -1;

    OrderStatistics(long[] values, int size) {
        this.values = values;
        this.size = size;
    }

    long at(int place) {
        if (settled >= 0 && place == settled + 1) {
            moveLeastTo(place);
        } else if (place > settled) {
            select(settled + 1, size, place);
        } else if (place < settled) {
            select(0, settled, place);
        }
        settled = place;
        return values[place];
    }

    private void moveLeastTo(int place) {
        int least = place;
        for (int i = place + 1; i < size; i++) {
            least = values[i] < values[least] ? i : least;
        }
        long value = values[least];
        values[least] = values[place];
        values[place] = value;
    }

    private void select(int from, int to, int place) {
        int first = from;
        int end = to;
        for (int round = 0; round < MAX_ROUNDS && end - first >= SORT_BELOW; round++) {
            if (end - first > Batch.CAPACITY) {
                Checkpoint.pass();
            }
            long pivot = median(values[first], values[(first + end) >>> 1], values[end - 1]);
            int split = moveLessToFront(values, first, end, pivot);
            if (place < split) {
                end = split;
            } else if (split > first) {
                first = split;
            } else {
                // The pivot is the least value, so its copies are set apart.
                first = pivot == Long.MAX_VALUE ? end : moveLessToFront(values, first, end, pivot + 1);
                if (place < first) {
                    return;
                }
            }
        }
        Arrays.sort(values, first, end);
    }

    private static long median(long a, long b, long c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    /** Lomuto's scheme, with arithmetic for its branch, which would be a coin toss. Returns the end of the lesser values. */
    private static int moveLessToFront(long[] values, int first, int end, long pivot) {
        int split = first;
        for (int i = first; i < end; i++) {
            long value = values[i];
            values[i] = values[split];
            values[split] = value;
            long difference = value - pivot;
            split += (int) ((difference ^ ((value ^ pivot) & (difference ^ value))) >>> 63);
        }
        return split;
    }
}
