package dev.sheaf.datasource.json;

import static dev.sheaf.exec.text.Utf8.LOW_BITS;

import dev.sheaf.exec.text.Utf8;

/**
 * Finds the bounds of values and lines by their bytes, about four times as fast as a parser passes over them. It checks
 * nothing. Each search stops at {@code to}, which it returns if it finds no end before that.
 */
final class JsonBytes {
    private JsonBytes() {}

    static boolean isBlank(byte character) {
        return character <= ' ' && (character == ' ' || character == '\t' || isLineBreak(character));
    }

    static int skipBlanks(byte[] data, int from, int to) {
        int at = from;
        while (at < to && isBlank(data[at])) {
            at++;
        }
        return at;
    }

    static int endOfValue(byte[] data, int start, int to) {
        if (start == to) {
            return to;
        }
        return switch (data[start]) {
            case '{', '[' -> endOfNested(data, start + 1, to);
            case '"' -> endOfString(data, start + 1, to);
            default -> endOfWord(data, start + 1, to);
        };
    }

    /** Just after the object or array that {@code from} lies in, outside any string. */
    static int endOfNested(byte[] data, int from, int to) {
        int depth = 1;
        int at = from;
        while (at < to && depth > 0) {
            byte character = data[at++];
            if (character == '"') {
                at = endOfString(data, at, to);
            } else if (character == '{' || character == '[') {
                depth++;
            } else if (character == '}' || character == ']') {
                depth--;
            }
        }
        return at;
    }

    /** The first quote, backslash or control character. */
    static int endOfPlainText(byte[] data, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            // A subtraction sets the top bit of an ASCII byte only where that is too small, or after one that was.
            long word = Utf8.word(data, at);
            long quotes = (word ^ ('"' * LOW_BITS)) - LOW_BITS;
            long backslashes = (word ^ ('\\' * LOW_BITS)) - LOW_BITS;
            long found = (quotes | backslashes | (word - ' ' * LOW_BITS)) & ~word & Utf8.TOP_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && data[at] != '"' && data[at] != '\\' && Byte.toUnsignedInt(data[at]) >= ' ') {
            at++;
        }
        return at;
    }

    /** Just after the string that {@code from} lies in. */
    static int endOfString(byte[] data, int from, int to) {
        int at = endOfPlainText(data, from, to);
        while (at < to && data[at] != '"') {
            at = endOfPlainText(data, at + (data[at] == '\\' ? 2 : 1), to);
        }
        return Math.min(at + 1, to);
    }

    private static int endOfWord(byte[] data, int from, int to) {
        int at = from;
        while (at < to && data[at] > ' ' && data[at] != ',' && data[at] != ']' && data[at] != '}') {
            at++;
        }
        return at;
    }

    /** Just after the last line break before {@code position}, or zero. */
    static int lineStart(byte[] data, int position) {
        int at = Math.max(position, 0);
        while (at > 0 && !isLineBreak(data[at - 1])) {
            at--;
        }
        return at;
    }

    static int lineEnd(byte[] data, int from, int to) {
        int at = from;
        while (at < to && !isLineBreak(data[at])) {
            at++;
        }
        return at;
    }

    private static boolean isLineBreak(byte character) {
        return character == '\n' || character == '\r';
    }
}
