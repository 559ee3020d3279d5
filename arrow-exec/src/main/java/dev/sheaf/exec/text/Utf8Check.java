package dev.sheaf.exec.text;

import dev.sheaf.exec.vector.BytesVector;

/**
 * Checks bytes that come from outside as text, since a VARCHAR is always valid UTF-8. The JDK's decoder made a scan of
 * short strings that are not all ASCII take four times as long.
 */
public final class Utf8Check {
    /** Strings that lie further apart than this on average are not swept together. */
    private static final int MAX_SWEEP_PER_STRING = 128;

    private Utf8Check() {}

    public static boolean isValid(byte[] data, int start, int length) {
        int end = start + length;
        int at = start;
        while (at < end) {
            if (data[at] < 0) {
                int size = sequenceLength(data, at, end);
                if (size == 0) {
                    return false;
                }
                at += size;
            } else if (at <= data.length - Long.BYTES) {
                // To the next byte that is not ASCII, or eight further. Going past the end is harmless.
                at += Long.numberOfTrailingZeros(Utf8.word(data, at) & Utf8.TOP_BITS) >> 3;
            } else {
                at++;
            }
        }
        return true;
    }

    /** The length of the character of several bytes at {@code at}, or 0 if it is malformed. */
    private static int sequenceLength(byte[] data, int at, int end) {
        int first = Byte.toUnsignedInt(data[at]);
        if (first < 0xE0) {
            return first >= 0xC2 && at + 1 < end && Utf8.isContinuation(data[at + 1]) ? 2 : 0;
        }
        int length = first < 0xF0 ? 3 : 4;
        if (first > 0xF4 || length > end - at) {
            return 0;
        }
        // The second byte's range rules out overlong forms, surrogates, and code points past U+10FFFF.
        int second = Byte.toUnsignedInt(data[at + 1]);
        int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
        int greatest = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
        boolean isValid = second >= least
                && second <= greatest
                && Utf8.isContinuation(data[at + 2])
                && Utf8.isContinuation(data[at + length - 1]);
        return isValid ? length : 0;
    }

    /** Checks the first {@code count} strings, NULLs aside. They must ascend in the vector's data. */
    public static boolean areValid(BytesVector strings, int count) {
        if (count == 0 || isAsciiBetween(strings, 0, count - 1, count)) {
            return true;
        }
        for (int position = 0; position < count; position++) {
            if (!strings.isNull(position) && !isValid(strings, position)) {
                return false;
            }
        }
        return true;
    }

    /** Checks {@code positions[from]} to {@code positions[to - 1]}: at least one, none NULL, ascending in the data. */
    public static boolean areValid(BytesVector strings, int[] positions, int from, int to) {
        if (isAsciiBetween(strings, positions[from], positions[to - 1], to - from)) {
            return true;
        }
        for (int i = from; i < to; i++) {
            if (!isValid(strings, positions[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isValid(BytesVector strings, int position) {
        return isValid(strings.data(), strings.starts()[position], strings.lengths()[position]);
    }

    private static boolean isAsciiBetween(BytesVector strings, int first, int last, int count) {
        int start = strings.starts()[first];
        int end = strings.starts()[last] + strings.lengths()[last];
        return end - start <= (long) MAX_SWEEP_PER_STRING * count && Utf8.isAscii(strings.data(), start, end);
    }
}
