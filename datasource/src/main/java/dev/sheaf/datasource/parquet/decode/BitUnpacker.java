package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;

/**
 * Reads numbers that are packed from the lowest bit of each byte upwards. Eight numbers of {@code width} bits take
 * {@code width} bytes. Every load is a whole word, which may reach into the slack of a {@link PageBuffer}.
 */
final class BitUnpacker {
    /** What a word is sure to hold from any bit of its first byte. */
    static final int BITS_PER_LOAD = Long.SIZE - Byte.SIZE;

    private BitUnpacker() {}

    /** Number {@code index} of those from {@code offset}, for widths up to 32. */
    static int get(byte[] data, int offset, int width, int index) {
        long bit = (long) index * width;
        return (int) ((LittleEndian.getLong(data, offset + (int) (bit >>> 3)) >>> (bit & 7)) & mask(width));
    }

    /** As {@link #get}, for widths from 1 to 64. */
    static long getLong(byte[] data, int offset, int width, int index) {
        long bit = (long) index * width;
        int start = offset + (int) (bit >>> 3);
        int shift = (int) bit & 7;
        long bits = LittleEndian.getLong(data, start) >>> shift;
        if (shift + width > Long.SIZE) {
            bits |= (long) data[start + Long.BYTES] << (Long.SIZE - shift);
        }
        return bits & (-1L >>> (Long.SIZE - width));
    }

    /** Unpacks {@code count} numbers from number {@code first} into {@code target} from {@code position}. */
    static void unpack(byte[] data, int offset, int width, int first, int count, int[] target, int position) {
        int head = Math.min(count, -first & 7);
        int groups = (count - head) >>> 3;
        int tail = head + 8 * groups;
        unpackSingly(data, offset, width, first, head, target, position);
        int start = offset + ((first + head) >>> 3) * width;
        if (width <= Byte.SIZE) {
            unpackBytes(data, start, width, groups, target, position + head);
        } else if (width <= Short.SIZE) {
            unpackShorts(data, start, width, groups, target, position + head);
        } else {
            unpackSingly(data, start, width, 0, 8 * groups, target, position + head);
        }
        unpackSingly(data, offset, width, first + tail, count - tail, target, position + tail);
    }

    private static void unpackSingly(byte[] data, int offset, int width, int first, int count, int[] target, int at) {
        for (int i = 0; i < count; i++) {
            target[at + i] = get(data, offset, width, first + i);
        }
    }

    /** One word holds a whole group. */
    private static void unpackBytes(byte[] data, int start, int width, int groups, int[] target, int position) {
        int mask = (int) mask(width);
        int offset = start;
        for (int at = position; at < position + 8 * groups; at += 8) {
            long word = LittleEndian.getLong(data, offset);
            unpackFour(word, width, mask, target, at);
            unpackFour(word >>> (4 * width), width, mask, target, at + 4);
            offset += width;
        }
    }

    /** One word holds half a group. With an odd width the second half starts in the middle of a byte. */
    private static void unpackShorts(byte[] data, int start, int width, int groups, int[] target, int position) {
        int mask = (int) mask(width);
        int halfBytes = width >>> 1;
        int halfShift = (width & 1) * 4;
        int offset = start;
        for (int at = position; at < position + 8 * groups; at += 8) {
            unpackFour(LittleEndian.getLong(data, offset), width, mask, target, at);
            unpackFour(LittleEndian.getLong(data, offset + halfBytes) >>> halfShift, width, mask, target, at + 4);
            offset += width;
        }
    }

    private static void unpackFour(long word, int width, int mask, int[] target, int at) {
        long second = word >>> width;
        long third = second >>> width;
        target[at] = (int) word & mask;
        target[at + 1] = (int) second & mask;
        target[at + 2] = (int) third & mask;
        target[at + 3] = (int) (third >>> width) & mask;
    }

    /** The number of set bits among {@code count} from bit {@code first}. */
    static int countOnes(byte[] data, int offset, int first, int count) {
        int ones = 0;
        for (int done = 0; done < count; done += BITS_PER_LOAD) {
            ones += Long.bitCount(getBits(data, offset, first + done, Math.min(BITS_PER_LOAD, count - done)));
        }
        return ones;
    }

    /** {@code count} bits from bit {@code first}, up to {@link #BITS_PER_LOAD}. */
    static long getBits(byte[] data, int offset, int first, int count) {
        return (LittleEndian.getLong(data, offset + (first >>> 3)) >>> (first & 7)) & mask(count);
    }

    private static long mask(int width) {
        return (1L << width) - 1;
    }
}
