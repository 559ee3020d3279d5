package dev.sheaf.datasource.csv.text;

import static dev.sheaf.exec.text.Utf8.LOW_BITS;
import static dev.sheaf.exec.text.Utf8.TOP_BITS;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Where some text has a line break or either of two other bytes, as one bit for each byte. A reader goes from stop to stop,
 * and so has no branch to mispredict in between. The end of the text is a stop too.
 */
final class Stops {
    /** Small enough to stay in the first-level cache. */
    private static final int BLOCK_BYTES = 1 << 12;

    /** Times a word whose bytes are 0 or 0x80, has their top bits in its top byte. */
    private static final long GATHER = 0x0002_0408_1020_4081L;

    private final long[] bits;

    /** {@code first} and {@code second} may be {@link Dialect#NONE}. */
    Stops(byte[] data, int length, int first, int second) {
        bits = new long[length / Long.SIZE + 1];
        byte[] block = new byte[BLOCK_BYTES];
        LongBuffer view = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] words = new long[BLOCK_BYTES / Long.BYTES];
        for (int from = 0; from < length; from += BLOCK_BYTES) {
            int count = Math.min(BLOCK_BYTES, length - from);
            System.arraycopy(data, from, block, 0, count);
            view.get(0, words);
            flag(words, repeat(first), repeat(second));
            gather(words, from / Long.SIZE, Math.ceilDiv(count, Long.SIZE));
        }
        bits[length / Long.SIZE] = (bits[length / Long.SIZE] & ~(-1L << length)) | 1L << length;
    }

    private static long repeat(int stop) {
        return (stop == Dialect.NONE ? '\n' : stop & 0xFF) * LOW_BITS;
    }

    /**
     * Makes each byte 0x80 if it is a stop, and otherwise zero. The JIT vectorizes this because it has no branch and only one
     * array. It does far worse on an array of bytes, also when that is read by words.
     */
    private static void flag(long[] words, long first, long second) {
        for (int i = 0; i < words.length; i++) {
            long word = words[i];
            long others = nonZero(word ^ first)
                    & nonZero(word ^ second)
                    & nonZero(word ^ ('\n' * LOW_BITS))
                    & nonZero(word ^ ('\r' * LOW_BITS));
            words[i] = ~others & TOP_BITS;
        }
    }

    /** Has the top bit of each byte that is not zero. */
    private static long nonZero(long word) {
        return ((word & ~TOP_BITS) + ~TOP_BITS) | word;
    }

    private void gather(long[] flags, int firstIndex, int count) {
        for (int index = 0; index < count; index++) {
            long gathered = 0;
            for (int word = 0; word < Long.BYTES; word++) {
                long eight = (flags[Long.BYTES * index + word] * GATHER) >>> (Long.SIZE - Byte.SIZE);
                gathered |= eight << (Byte.SIZE * word);
            }
            bits[firstIndex + index] = gathered;
        }
    }

    /** The stops among the 64 bytes from {@code 64 * index} on, with the first in the lowest bit. */
    long word(int index) {
        return bits[index];
    }

    /** The first stop from {@code from} on, which is at most the text's length. */
    int next(int from) {
        int index = from / Long.SIZE;
        long left = bits[index] & (-1L << from);
        while (left == 0) {
            left = bits[++index];
        }
        return index * Long.SIZE + Long.numberOfTrailingZeros(left);
    }
}
