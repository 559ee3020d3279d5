package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.vector.BytesVector;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Checks bytes that come from outside as text, since a VARCHAR is always valid UTF-8. For one thread. */
public final class Utf8Check {
    /** Strings that lie further apart than this on average are not swept together. */
    private static final int MAX_SWEEP_PER_STRING = 128;

    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer ignored = CharBuffer.allocate(256);

    public boolean isValid(byte[] data, int start, int length) {
        if (Utf8.isAscii(data, start, start + length)) {
            return true;
        }
        ByteBuffer bytes = ByteBuffer.wrap(data, start, length);
        decoder.reset();
        CoderResult result;
        do {
            result = decoder.decode(bytes, ignored.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    /** Checks the first {@code count} strings, NULLs aside. They must ascend in the vector's data. */
    public boolean areValid(BytesVector strings, int count) {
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
    public boolean areValid(BytesVector strings, int[] positions, int from, int to) {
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

    private boolean isValid(BytesVector strings, int position) {
        return isValid(strings.data(), strings.starts()[position], strings.lengths()[position]);
    }

    private static boolean isAsciiBetween(BytesVector strings, int first, int last, int count) {
        int start = strings.starts()[first];
        int end = strings.starts()[last] + strings.lengths()[last];
        return end - start <= (long) MAX_SWEEP_PER_STRING * count && Utf8.isAscii(strings.data(), start, end);
    }
}
