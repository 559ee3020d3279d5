package dev.sheaf.exec.json;

import dev.sheaf.exec.stop.Checkpoint;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * Goes over JSON and checks its syntax. It makes no tokens and decodes nothing, which makes it several times as fast as a
 * parser. It takes the text for valid UTF-8, and accepts {@code NaN} and {@code Infinity}, which Python writes. Belongs to
 * one thread.
 *
 * <p>The caller follows the nesting: after an opening bracket it reads values while {@link #hasMore} says so, each after a key
 * if the bracket was a brace. Any step may throw {@link Malformed}.
 */
public final class JsonCursor {
    private static final byte[] TRUE = ascii("true");
    private static final byte[] FALSE = ascii("false");
    private static final byte[] NULL = ascii("null");
    private static final List<byte[]> NOT_FINITE = Stream.of(
                    "NaN", "Infinity", "-Infinity", "+Infinity", "-INF", "+INF")
            .map(JsonCursor::ascii)
            .toList();

    /** What a value starts as. */
    public enum Start {
        NULL,
        BOOLEAN,
        NUMBER,
        NOT_FINITE,
        STRING,
        ARRAY,
        OBJECT
    }

    /** The text is not JSON. It has no stack trace, since a query may test millions of such texts. */
    public static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Malformed(String reason) {
            super(reason, null, false, false);
        }
    }

    /** Takes some bytes, which it must not keep. */
    @FunctionalInterface
    public interface TextReader<T> {
        T read(byte[] text, int from, int to);
    }

    private byte[] data = {};
    private int limit;
    private int position;
    private int depth;
    private int steps;

    /** Whether the last thing read was an opening bracket, which no comma follows. */
    private boolean isAfterOpening;

    // The last key or value.
    private int start;
    private boolean hasEscape;
    private boolean hasExponent;
    private int wholeDigits;
    private int scale;

    private static byte[] ascii(String word) {
        return word.getBytes(StandardCharsets.US_ASCII);
    }

    public JsonCursor open(byte[] text, int from, int to) {
        data = text;
        position = from;
        limit = to;
        depth = 0;
        isAfterOpening = false;
        return this;
    }

    public int position() {
        return position;
    }

    /** Where the last key or value starts. */
    public int start() {
        return start;
    }

    /** How many brackets are open. */
    public int depth() {
        return depth;
    }

    /** Passes white space, and says whether that was all. */
    public boolean isAtEnd() {
        position = JsonBytes.skipBlanks(data, position, limit);
        return position == limit;
    }

    public void requireEnd() {
        require(isAtEnd(), "text follows the value");
    }

    /** Passes the next byte as an opening bracket, whatever it is. */
    public void enter() {
        depth++;
        position++;
        isAfterOpening = true;
    }

    /** Passes a comma and returns true, or passes the {@code closing} bracket. */
    public boolean hasMore(char closing) {
        byte next = peek();
        boolean isFirst = isAfterOpening;
        isAfterOpening = false;
        if (next == closing) {
            position++;
            depth--;
            return false;
        }
        if (!isFirst) {
            require(next == ',', "a comma or a closing bracket is missing");
            position++;
        }
        return true;
    }

    /** Passes the next key and its colon, if it has the {@link #spelling} of an earlier one. */
    public boolean acceptKey(byte[] spelling) {
        peek();
        start = position;
        return accept(spelling);
    }

    /** Passes the next key and its colon. */
    public String readKey() {
        require(peek() == '"', "a key in double quotes is missing");
        start = position;
        passString();
        int end = position;
        require(peek() == ':', "a colon is missing");
        position++;
        return readString(end, (text, from, to) -> new String(text, from, to - from, StandardCharsets.UTF_8));
    }

    /** The last key as it is written, with its colon. */
    public byte[] spelling() {
        return Arrays.copyOfRange(data, start, position);
    }

    /** Passes an opening bracket, or all of any other value. */
    public Start readValue() {
        Start kind = readToken();
        // Inside brackets, the comma that must follow ends a word.
        require(
                depth > 0
                        || position == limit
                        || kind == Start.STRING
                        || JsonBytes.isBlank(data[position])
                        || (kind != Start.NUMBER && "{[\"".indexOf(data[position]) >= 0),
                "text follows the value");
        return kind;
    }

    /** The same, whatever follows. */
    Start readToken() {
        Checkpoint.at(steps++);
        byte first = peek();
        start = position;
        if (first == '"') {
            passString();
            return Start.STRING;
        }
        if (first == '{' || first == '[') {
            enter();
            return first == '{' ? Start.OBJECT : Start.ARRAY;
        }
        return first <= '9' && acceptNumber() ? Start.NUMBER : readWord();
    }

    /** Gives the last number or word as it is written, or the last string in UTF-8. */
    public <T> T readText(TextReader<T> reader) {
        return data[start] == '"' ? readString(position, reader) : reader.read(data, start, position);
    }

    private <T> T readString(int end, TextReader<T> reader) {
        if (!hasEscape) {
            return reader.read(data, start + 1, end - 1);
        }
        byte[] decoded = JsonBytes.unescape(data, start + 1, end - 1);
        return reader.read(decoded, 0, decoded.length);
    }

    /** Of the last string or key. */
    boolean hasEscape() {
        return hasEscape;
    }

    /** Of the last number. */
    public int wholeDigits() {
        return wholeDigits;
    }

    /** The digits in the last number's fraction. */
    public int scale() {
        return scale;
    }

    /** Whether the last number has no exponent, and at most so many digits. */
    public boolean isShortNumber(int digits) {
        return !hasExponent && wholeDigits + scale <= digits;
    }

    private void passString() {
        hasEscape = false;
        position = JsonBytes.endOfPlainText(data, position + 1, limit);
        while (!accept('"')) {
            passEscape();
            position = JsonBytes.endOfPlainText(data, position, limit);
        }
    }

    private void passEscape() {
        hasEscape = true;
        int end = position + JsonBytes.UNICODE_ESCAPE_BYTES;
        require(position + 1 < limit, "a string is not closed");
        require(accept('\\'), "a string has a control character without an escape");
        byte code = data[position++];
        require(code == 'u' || JsonBytes.ESCAPES.indexOf(code) >= 0, "a string has an unknown escape");
        while (code == 'u' && position < end) {
            require(position < limit && HexFormat.isHexDigit(data[position++]), "an escape lacks a digit");
        }
    }

    private boolean acceptNumber() {
        accept('-');
        wholeDigits = passDigits();
        if (wholeDigits == 0) {
            position = start;
            return false;
        }
        require(wholeDigits == 1 || data[position - wholeDigits] != '0', "a number has a leading zero");
        scale = accept('.') ? requireDigits() : 0;
        hasExponent = accept('e') || accept('E');
        if (hasExponent) {
            if (!accept('-')) {
                accept('+');
            }
            requireDigits();
        }
        return true;
    }

    private int requireDigits() {
        int count = passDigits();
        require(count > 0, "a number lacks a digit");
        return count;
    }

    private int passDigits() {
        int from = position;
        int at = from;
        while (at < limit && data[at] >= '0' && data[at] <= '9') {
            at++;
        }
        position = at;
        return at - from;
    }

    private Start readWord() {
        if (accept(NULL)) {
            return Start.NULL;
        }
        if (accept(TRUE) || accept(FALSE)) {
            return Start.BOOLEAN;
        }
        require(NOT_FINITE.stream().anyMatch(this::accept), "a value is missing, or is text without double quotes");
        return Start.NOT_FINITE;
    }

    private boolean accept(char expected) {
        boolean found = position < limit && data[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    private boolean accept(byte[] expected) {
        int end = position + expected.length;
        boolean found = end <= limit && Arrays.equals(data, position, end, expected, 0, expected.length);
        position = found ? end : position;
        return found;
    }

    /** Moves to the next byte that is not white space, of which there must be one. */
    private byte peek() {
        require((position < limit && data[position] > ' ') || !isAtEnd(), "the text ends too early");
        return data[position];
    }

    private static void require(boolean holds, String reason) {
        if (!holds) {
            throw new Malformed(reason);
        }
    }
}
