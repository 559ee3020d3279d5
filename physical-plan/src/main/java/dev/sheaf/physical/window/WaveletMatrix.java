package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;

/**
 * Finds the kth least of the numbers in some ranges of a sequence, in one step for each bit of a number.
 *
 * <p>Each level stably moves the numbers whose next bit is 0 before those whose bit is 1, from the highest bit down, and
 * records the bits. A range of one level is thus a range among the zeros and a range among the ones of the next, and
 * counting its zeros tells in which the answer lies.
 */
final class WaveletMatrix {
    private static final class Level {
        private final long[] bits;
        private final int[] onesBeforeWord;
        private final int zeros;

        Level(long[] bits, int zeros, MemoryReservation memory) {
            this.bits = bits;
            this.zeros = zeros;
            onesBeforeWord = memory.ints(bits.length);
            for (int word = 1; word < bits.length; word++) {
                onesBeforeWord[word] = onesBeforeWord[word - 1] + Long.bitCount(bits[word - 1]);
            }
        }

        int onesBefore(int index) {
            int word = index / Long.SIZE;
            return onesBeforeWord[word] + Long.bitCount(bits[word] & ((1L << index) - 1));
        }
    }

    private final Level[] levels;

    /** {@code numbers} are below their count, and are overwritten. */
    WaveletMatrix(int[] numbers, MemoryReservation memory) {
        levels = new Level[Integer.SIZE - Integer.numberOfLeadingZeros(numbers.length)];
        int[] ones = memory.ints(numbers.length);
        Arrays.setAll(levels, level -> split(numbers, levels.length - 1 - level, ones, memory));
    }

    private static Level split(int[] numbers, int bit, int[] ones, MemoryReservation memory) {
        Checkpoint.pass();
        long[] bits = memory.longs(numbers.length / Long.SIZE + 1);
        int zeros = 0;
        for (int i = 0; i < numbers.length; i++) {
            int number = numbers[i];
            int set = number >> bit & 1;
            bits[i / Long.SIZE] |= (long) set << i;
            ones[i - zeros] = number;
            numbers[zeros] = number;
            zeros += 1 - set;
        }
        System.arraycopy(ones, 0, numbers, zeros, numbers.length - zeros);
        return new Level(bits, zeros, memory);
    }

    /** {@code edges} holds each range's start and exclusive end, and is overwritten. {@code place} counts from zero. */
    int select(int[] edges, int place) {
        int number = 0;
        int remaining = place;
        for (Level level : levels) {
            int zeros = 0;
            for (int i = 0; i < edges.length; i += 2) {
                zeros += edges[i + 1] - edges[i] - (level.onesBefore(edges[i + 1]) - level.onesBefore(edges[i]));
            }
            boolean isOne = remaining >= zeros;
            for (int i = 0; i < edges.length; i++) {
                int ones = level.onesBefore(edges[i]);
                edges[i] = isOne ? level.zeros + ones : edges[i] - ones;
            }
            remaining -= isOne ? zeros : 0;
            number = number << 1 | (isOne ? 1 : 0);
        }
        return number;
    }
}
