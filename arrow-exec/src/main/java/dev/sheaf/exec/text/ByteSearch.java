package dev.sheaf.exec.text;

/**
 * Substring search, eight places at a time. Three words of the text are compared with the needle's first, middle and
 * last byte; only where all agree are the other bytes looked at. Words may reach past the text, as long as they stay
 * within its array.
 */
public final class ByteSearch {
    /** Each candidate may cost a comparison of the whole needle, which for a longer one could add up to hours. */
    public static final int MAX_NEEDLE_BYTES = 128;

    private static final int CASE_BIT = 0x20;

    private ByteSearch() {}

    /** The first offset from {@code from} where the needle lies wholly before {@code end}, or -1. */
    public static int find(byte[] data, int from, int end, byte[] needle, int needleStart, int length) {
        if (length == 0) {
            return from;
        }
        if (length == 1) {
            return findByte(data, from, end, needle[needleStart]);
        }
        if (length > MAX_NEEDLE_BYTES) {
            return RollingSearch.find(data, from, end, needle, needleStart, length);
        }
        return find(data, from, end - length, needle, needleStart, length, 0xFF);
    }

    /** Separators come every few bytes, so that what a search costs to start counts most. */
    private static int findByte(byte[] data, int from, int end, byte wanted) {
        long spread = spread(wanted);
        int offset = from;
        for (; offset < end && offset <= data.length - Long.BYTES; offset += Long.BYTES) {
            long hits = zeroBytes(Utf8.word(data, offset) ^ spread);
            if (hits != 0) {
                int found = offset + (Long.numberOfTrailingZeros(hits) >> 3);
                return found < end ? found : -1;
            }
        }
        while (offset < end && data[offset] != wanted) {
            offset++;
        }
        return offset < end ? offset : -1;
    }

    /** Sets the top bit of every zero byte, and now and then of the byte after one. */
    private static long zeroBytes(long word) {
        return (word - Utf8.LOW_BITS) & ~word & Utf8.TOP_BITS;
    }

    /** False only if the text does not hold the needle, which is short, with its ASCII letters in any case. */
    public static boolean mayHoldInAnyCase(byte[] data, int from, int end, byte[] needle) {
        return needle.length == 0
                || find(data, from, end - needle.length, needle, 0, needle.length, 0xFF & ~CASE_BIT) >= 0;
    }

    /** Compares only those bits of each byte that {@code bits} has. */
    private static int find(
            byte[] data, int from, int lastOffset, byte[] needle, int needleStart, int length, int bits) {
        int lastWordOffset = Math.min(lastOffset, data.length - length - (Long.BYTES - 1));
        int middle = length / 2;
        long firsts = spread(needle[needleStart]);
        long middles = spread(needle[needleStart + middle]);
        long lasts = spread(needle[needleStart + length - 1]);
        long mask = spread(bits);
        int offset = from;
        while (offset <= lastWordOffset) {
            long candidates = 0;
            for (int limit = lastWordOffset + 1; offset < limit; offset += Long.BYTES) {
                long differences = mask
                        & ((Utf8.word(data, offset) ^ firsts)
                                | (Utf8.word(data, offset + middle) ^ middles)
                                | (Utf8.word(data, offset + length - 1) ^ lasts));
                candidates = zeroBytes(differences);
                if (candidates != 0) {
                    break;
                }
            }
            for (; candidates != 0; candidates &= candidates - 1) {
                int candidate = offset + (Long.numberOfTrailingZeros(candidates) >> 3);
                if (candidate <= lastOffset && equal(data, candidate, needle, needleStart, length, bits)) {
                    return candidate;
                }
            }
            offset += offset <= lastWordOffset ? Long.BYTES : 0;
        }
        for (; offset <= lastOffset; offset++) {
            if (equal(data, offset, needle, needleStart, length, bits)) {
                return offset;
            }
        }
        return -1;
    }

    private static long spread(int value) {
        return (value & 0xFF) * Utf8.LOW_BITS;
    }

    /** Needles are short and mostly differ early, where a plain loop beats {@code Arrays.equals}. */
    public static boolean equal(byte[] data, int offset, byte[] other, int otherOffset, int length) {
        return equal(data, offset, other, otherOffset, length, 0xFF);
    }

    private static boolean equal(byte[] data, int offset, byte[] other, int otherOffset, int length, int bits) {
        for (int i = 0; i < length; i++) {
            if (((data[offset + i] ^ other[otherOffset + i]) & bits) != 0) {
                return false;
            }
        }
        return true;
    }
}
