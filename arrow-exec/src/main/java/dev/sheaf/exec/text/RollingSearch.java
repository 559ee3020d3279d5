package dev.sheaf.exec.text;

import java.util.SplittableRandom;

/**
 * Substring search by a rolling hash (Rabin and Karp), in time linear in the text however the needle repeats itself.
 * The base is random, so that no text is slow every time.
 */
final class RollingSearch {
    private static final long PRIME = Integer.MAX_VALUE;
    private static final long BASE = new SplittableRandom().nextLong(1 << Byte.SIZE, PRIME);

    private RollingSearch() {}

    /** As {@link ByteSearch#find}. */
    static int find(byte[] data, int from, int end, byte[] needle, int needleStart, int length) {
        if (end - from < length) {
            return -1;
        }
        long wanted = 0;
        long window = 0;
        // What the byte that leaves the window has been multiplied by.
        long weight = 1;
        for (int i = 0; i < length; i++) {
            wanted = (wanted * BASE + Byte.toUnsignedInt(needle[needleStart + i])) % PRIME;
            window = (window * BASE + Byte.toUnsignedInt(data[from + i])) % PRIME;
            weight = weight * BASE % PRIME;
        }
        for (int offset = from; ; offset++) {
            if (window == wanted && ByteSearch.equal(data, offset, needle, needleStart, length)) {
                return offset;
            }
            if (offset + length == end) {
                return -1;
            }
            long leaving = (PRIME - weight) * Byte.toUnsignedInt(data[offset]);
            window = (window * BASE + leaving + Byte.toUnsignedInt(data[offset + length])) % PRIME;
        }
    }
}
