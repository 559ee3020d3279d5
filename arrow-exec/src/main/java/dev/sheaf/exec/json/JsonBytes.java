package dev.sheaf.exec.json;

import static dev.sheaf.exec.text.Utf8.LOW_BITS;

import dev.sheaf.exec.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Finds the bounds of values and lines by their bytes, about four times as fast as a parser passes over them. It checks
 * nothing. Each search stops at {@code to}, which it returns if it finds no end before that.
 */
public final class JsonBytes {
    /** The letters that may follow a backslash, other than u, and the characters that they stand for. */
    static final String ESCAPES = "\"\\/bfnrt";

    static final String ESCAPED = "\"\\/\b\f\n\r\t";
    static final int UNICODE_ESCAPE_BYTES = 6;

    private JsonBytes() {}

    public static boolean isBlank(byte character) {
        return character <= ' ' && (character == ' ' || character == '\t' || isLineBreak(character));
    }

    public static int skipBlanks(byte[] data, int from, int to) {
        int at = from;
        while (at < to && isBlank(data[at])) {
            at++;
        }
        return at;
    }

    public static int endOfValue(byte[] data, int start, int to) {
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
    public static int endOfNested(byte[] data, int from, int to) {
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
    public static int endOfPlainText(byte[] data, int from, int to) {
        int at = from;
        for (; at < to && at <= data.length - Long.BYTES; at += Long.BYTES) {
            // A subtraction sets the top bit of an ASCII byte only where that is too small, or after one that was.
            long word = Utf8.word(data, at);
            long quotes = (word ^ ('"' * LOW_BITS)) - LOW_BITS;
            long backslashes = (word ^ ('\\' * LOW_BITS)) - LOW_BITS;
            long found = (quotes | backslashes | (word - ' ' * LOW_BITS)) & ~word & Utf8.TOP_BITS;
            if (found != 0) {
                return Math.min(at + (Long.numberOfTrailingZeros(found) >> 3), to);
            }
        }
        while (at < to && data[at] != '"' && data[at] != '\\' && Byte.toUnsignedInt(data[at]) >= ' ') {
            at++;
        }
        return Math.min(at, to);
    }

    /** Just after the string that {@code from} lies in. */
    public static int endOfString(byte[] data, int from, int to) {
        int at = endOfPlainText(data, from, to);
        while (at < to && data[at] != '"') {
            at = endOfPlainText(data, at + (data[at] == '\\' ? 2 : 1), to);
        }
        return Math.min(at + 1, to);
    }

    /**
     * The UTF-8 that the inside of a valid string spells. An escape can spell half of a surrogate pair, as when JavaScript
     * cuts a string. That becomes U+FFFD.
     */
    public static byte[] unescape(byte[] data, int from, int to) {
        byte[] text = new byte[to - from];
        int length = 0;
        for (int at = from; at < to; ) {
            if (data[at] != '\\') {
                text[length++] = data[at++];
            } else if (data[at + 1] != 'u') {
                text[length++] = (byte) ESCAPED.charAt(ESCAPES.indexOf(data[at + 1]));
                at += 2;
            } else {
                int character = escapedCharacter(data, at, to);
                at += Character.charCount(character) * UNICODE_ESCAPE_BYTES;
                byte[] encoded = Character.toString(character).getBytes(StandardCharsets.UTF_8);
                System.arraycopy(encoded, 0, text, length, encoded.length);
                length += encoded.length;
            }
        }
        return Arrays.copyOf(text, length);
    }

    private static int escapedCharacter(byte[] data, int at, int to) {
        char first = codeUnit(data, at);
        int next = at + UNICODE_ESCAPE_BYTES;
        char second = next < to && data[next] == '\\' && data[next + 1] == 'u' ? codeUnit(data, next) : 0;
        if (Character.isSurrogatePair(first, second)) {
            return Character.toCodePoint(first, second);
        }
        return Character.isSurrogate(first) ? '\uFFFD' : first;
    }

    private static char codeUnit(byte[] data, int escape) {
        int unit = 0;
        for (int at = escape + 2; at < escape + UNICODE_ESCAPE_BYTES; at++) {
            unit = unit << 4 | HexFormat.fromHexDigit(data[at]);
        }
        return (char) unit;
    }

    private static int endOfWord(byte[] data, int from, int to) {
        int at = from;
        while (at < to && data[at] > ' ' && data[at] != ',' && data[at] != ']' && data[at] != '}') {
            at++;
        }
        return at;
    }

    /** Just after the last line break before {@code position}, or zero. */
    public static int lineStart(byte[] data, int position) {
        int at = Math.max(position, 0);
        while (at > 0 && !isLineBreak(data[at - 1])) {
            at--;
        }
        return at;
    }

    public static int lineEnd(byte[] data, int from, int to) {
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
