package dev.sheaf.datasource.csv.text;

import dev.sheaf.exec.text.Utf8;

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
        for (int from = 0; from < length; from += BLOCK_BYTES) {
            int count = Math.min(BLOCK_BYTES, length - from);
            System.arraycopy(data, from, block, 0, count);
            flag(block, count, orLineFeed(first), orLineFeed(second));
            gather(block, from / Long.SIZE, Math.ceilDiv(count, Long.SIZE));
        }
        bits[length / Long.SIZE] = (bits[length / Long.SIZE] & ~(-1L << length)) | 1L << length;
    }

    private static byte orLineFeed(int stop) {
        return (byte) (stop == Dialect.NONE ? '\n' : stop);
    }

    /** The JIT vectorizes this because it has no branch, and only one array, which no other can overlap. */
    private static void flag(byte[] block, int count, byte first, byte second) {
        for (int i = 0; i < count; i++) {
            byte next = block[i];
            block[i] = (byte)
                    ((ifZero(next ^ first) | ifZero(next ^ second) | ifZero(next ^ '\n') | ifZero(next ^ '\r')) & 0x80);
        }
    }

    /** Has the bit 0x80 exactly if the low byte is zero. */
    private static int ifZero(int value) {
        return (value - 1) & ~value;
    }

    private void gather(byte[] flags, int firstWord, int words) {
        for (int word = 0; word < words; word++) {
            long gathered = 0;
            for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
                gathered |= ((Utf8.word(flags, word * Long.SIZE + at) * GATHER) >>> (Long.SIZE - Byte.SIZE)) << at;
            }
            bits[firstWord + word] = gathered;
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
