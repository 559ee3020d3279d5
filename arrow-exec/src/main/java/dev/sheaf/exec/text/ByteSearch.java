package dev.sheaf.exec.text;

/**
 * Substring search, eight places at a time. One word of the text is compared with the needle's first byte, and another
 * with its last; only where both agree are the bytes between looked at. Words may reach past the text, as long as they
 * stay within its array.
 */
public final class ByteSearch {
    /** Each candidate may cost a comparison of the whole needle, which for a longer one could add up to hours. */
    private static final int MAX_NEEDLE_BYTES = 128;

    private ByteSearch() {}

    /** The first offset from {@code from} where the needle lies wholly before {@code end}, or -1. */
    public static int find(byte[] data, int from, int end, byte[] needle, int needleStart, int length) {
        if (length == 0) {
            return from;
        }
        if (length > MAX_NEEDLE_BYTES) {
            return RollingSearch.find(data, from, end, needle, needleStart, length);
        }
        int lastOffset = end - length;
        int lastWordOffset = Math.min(lastOffset, data.length - length - (Long.BYTES - 1));
        long firsts = Byte.toUnsignedLong(needle[needleStart]) * Utf8.LOW_BITS;
        long lasts = Byte.toUnsignedLong(needle[needleStart + length - 1]) * Utf8.LOW_BITS;
        int offset = from;
        for (; offset <= lastWordOffset; offset += Long.BYTES) {
            long differences = (Utf8.word(data, offset) ^ firsts) | (Utf8.word(data, offset + length - 1) ^ lasts);
            // Marks every zero byte, and now and then the byte after one.
            long candidates = (differences - Utf8.LOW_BITS) & ~differences & Utf8.TOP_BITS;
            for (; candidates != 0; candidates &= candidates - 1) {
                int candidate = offset + (Long.numberOfTrailingZeros(candidates) >> 3);
                if (candidate <= lastOffset && equal(data, candidate, needle, needleStart, length)) {
                    return candidate;
                }
            }
        }
        for (; offset <= lastOffset; offset++) {
            if (equal(data, offset, needle, needleStart, length)) {
                return offset;
            }
        }
        return -1;
    }

    /** Needles are short and mostly differ early, where a plain loop beats {@code Arrays.equals}. */
    public static boolean equal(byte[] data, int offset, byte[] other, int otherOffset, int length) {
        for (int i = 0; i < length; i++) {
            if (data[offset + i] != other[otherOffset + i]) {
                return false;
            }
        }
        return true;
    }
}
