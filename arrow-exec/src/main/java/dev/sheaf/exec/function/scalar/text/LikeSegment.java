package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.text.ByteSearch;
import dev.sheaf.exec.text.Utf8;
import java.util.Arrays;

/** The part of a LIKE pattern between two {@code %}: bytes to match, and {@code _} for any one character. */
final class LikeSegment {
    /** Stands for {@code _}. It occurs nowhere in UTF-8. */
    static final byte ANY = (byte) 0xFF;

    static final int NO_MATCH = -1;

    /** A segment with {@code _} is tried at every place in the text, so its length multiplies the time. */
    private static final int MAX_SEARCHED_BYTES = 1024;

    private final byte[] bytes;

    /** How many bytes come before the first {@link #ANY}. */
    private final int literalLength;

    LikeSegment(byte[] bytes) {
        this.bytes = bytes;
        int length = 0;
        while (length < bytes.length && bytes[length] != ANY) {
            length++;
        }
        literalLength = length;
    }

    boolean isEmpty() {
        return bytes.length == 0;
    }

    boolean isLiteral() {
        return literalLength == bytes.length;
    }

    void requireSearchable() {
        if (!isLiteral() && bytes.length > MAX_SEARCHED_BYTES) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The LIKE pattern is too large: the limit is " + MAX_SEARCHED_BYTES
                            + " bytes for a part between two % that holds a _");
        }
    }

    byte[] literalPrefix() {
        return Arrays.copyOf(bytes, literalLength);
    }

    /** Where a match that begins at {@code start} ends. */
    int matchFrom(byte[] data, int start, int end) {
        int offset = start;
        for (byte expected : bytes) {
            if (offset == end || (expected != data[offset] && expected != ANY)) {
                return NO_MATCH;
            }
            offset = expected == ANY ? Utf8.next(data, offset, end) : offset + 1;
        }
        return offset;
    }

    /** Where a match that ends at {@code end} begins. */
    int matchUpTo(byte[] data, int start, int end) {
        int offset = end;
        for (int i = bytes.length - 1; i >= 0; i--) {
            if (offset == start || (bytes[i] != data[offset - 1] && bytes[i] != ANY)) {
                return NO_MATCH;
            }
            offset = bytes[i] == ANY ? Utf8.previous(data, start, offset) : offset - 1;
        }
        return offset;
    }

    /** Where the earliest match ends. */
    int find(byte[] data, int start, int end) {
        for (int offset = start; offset < end; offset = Utf8.next(data, offset, end)) {
            offset = ByteSearch.find(data, offset, end, bytes, 0, literalLength);
            if (offset < 0) {
                return NO_MATCH;
            }
            int after = isLiteral() ? offset + literalLength : matchFrom(data, offset, end);
            if (after != NO_MATCH) {
                return after;
            }
            Checkpoint.at(offset - start);
        }
        return NO_MATCH;
    }
}
