package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;

/** Which positions of a batch have a value, a bit each. */
final class Presence {
    private final long[] words = new long[Batch.CAPACITY / Long.SIZE + 1];
    private final int[] valuesBeforeWord = new int[words.length];

    void clear() {
        Arrays.fill(words, 0);
    }

    /** Sets the positions from {@code position} whose bits are set in {@code bits}. */
    void add(int position, long bits) {
        words[position >>> 6] |= bits << position;
        words[(position >>> 6) + 1] |= (bits >>> 1) >>> ~position;
    }

    void addRange(int position, int count) {
        for (int done = 0; done < count; done += Long.SIZE) {
            add(position + done, -1L >>> (Long.SIZE - Math.min(count - done, Long.SIZE)));
        }
    }

    /** Ends the adding, and returns the number of values. */
    int count() {
        int count = 0;
        for (int word = 0; word < words.length; word++) {
            valuesBeforeWord[word] = count;
            count += Long.bitCount(words[word]);
        }
        return count;
    }

    /** 1 or 0. */
    int at(int position) {
        return (int) (words[position >>> 6] >>> position) & 1;
    }

    int valuesBefore(int position) {
        return valuesBeforeWord[position >>> 6] + Long.bitCount(words[position >>> 6] & ((1L << position) - 1));
    }

    /** Lists the positions from {@code first} up to {@code end} that have a value, or that have none. Returns how many. */
    int list(boolean present, int first, int end, int[] positions) {
        int count = 0;
        for (int start = first & -Long.SIZE; start < end; start += Long.SIZE) {
            long bits = present ? words[start >>> 6] : ~words[start >>> 6];
            bits &= -1L << Math.max(first - start, 0);
            bits &= -1L >>> (Long.SIZE - Math.min(end - start, Long.SIZE));
            for (; bits != 0; bits &= bits - 1) {
                positions[count++] = start + Long.numberOfTrailingZeros(bits);
            }
        }
        return count;
    }
}
