package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.stop.Checkpoint;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/**
 * Goes over a run of whole rows for the survey, and checks their syntax by their bytes. It makes no tokens and decodes nothing
 * usual, which makes it several times as fast as a parser. It must accept only what {@link JsonRows} does, so Jackson judges
 * whatever is rare, such as {@code NaN} or an escape in a key, and words every fault. Belongs to one thread.
 *
 * <p>The caller follows the nesting: after an opening bracket it reads values while {@link #hasMore} says so, each after a key
 * if the bracket was a brace.
 */
final class JsonChecker {
    private static final byte[] TRUE = JsonRows.utf8("true");
    private static final byte[] FALSE = JsonRows.utf8("false");
    private static final byte[] NULL = JsonRows.utf8("null");
    private static final int CODE_UNIT_DIGITS = 4;

    /** Keys and numbers of up to this many bytes are well within Jackson's limits. */
    private static final int USUAL_LENGTH = 500;

    /** What a value starts as. */
    enum Start {
        NULL,
        BOOLEAN,
        NUMBER,
        NOT_FINITE,
        STRING,
        ARRAY,
        OBJECT
    }

    private final TextChunk chunk;
    private final JsonLayout layout;
    private final byte[] data;
    private final int length;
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

    JsonChecker(TextChunk chunk, JsonLayout layout) {
        this.chunk = chunk;
        this.layout = layout;
        data = chunk.data();
        length = chunk.length();
        if (layout == JsonLayout.ARRAY) {
            open();
        }
    }

    /** Whether another row follows. */
    boolean nextRow() {
        if (isAtEnd()) {
            return false;
        }
        if (layout != JsonLayout.ARRAY || hasMore(']')) {
            return true;
        }
        require(isAtEnd());
        return false;
    }

    /** After the last row: whether they belong to an array that goes on beyond this chunk. */
    boolean isArrayOpen() {
        return depth > 0;
    }

    /** Passes a comma and returns true, or passes the {@code closing} bracket. */
    boolean hasMore(char closing) {
        byte next = peek();
        boolean isFirst = isAfterOpening;
        isAfterOpening = false;
        if (next == closing) {
            position++;
            depth--;
            return false;
        }
        if (!isFirst) {
            require(next == ',');
            position++;
        }
        return true;
    }

    /** Passes the next key and its colon, if it has the {@link #spelling} of an earlier one. */
    boolean acceptKey(byte[] spelling) {
        peek();
        start = position;
        return accept(spelling);
    }

    /** Passes the next key and its colon. */
    String readKey() {
        require(peek() == '"');
        start = position;
        passString();
        int end = position;
        require(peek() == ':');
        position++;
        if (!hasEscape && end - start <= USUAL_LENGTH) {
            return new String(data, start + 1, end - start - 2, StandardCharsets.UTF_8);
        }
        byte[] object = new byte[1 + position - start + 1];
        object[0] = '{';
        System.arraycopy(data, start, object, 1, position - start);
        object[object.length - 1] = '0';
        return parse(object, 0, object.length, JsonParser::nextName);
    }

    /** The last key as it is written, with its colon. */
    byte[] spelling() {
        return Arrays.copyOfRange(data, start, position);
    }

    /** Passes an opening bracket, or all of any other value. */
    Start readValue() {
        Checkpoint.at(steps++);
        byte first = peek();
        start = position;
        if (first == '"') {
            passString();
            return Start.STRING;
        }
        if (first == '{' || first == '[') {
            open();
            return first == '{' ? Start.OBJECT : Start.ARRAY;
        }
        Start kind = first <= '9' && acceptNumber() ? Start.NUMBER : readWord();
        // Inside brackets, the comma that must follow ends a word.
        require(depth > 0
                || position == length
                || JsonBytes.isBlank(data[position])
                || (kind != Start.NUMBER && "{[\"".indexOf(data[position]) >= 0));
        return kind;
    }

    /** Gives the last number as it is written, or the last string in UTF-8. */
    <T> T readText(TextReader<T> reader) {
        if (data[start] != '"') {
            return reader.read(data, start, position);
        }
        if (!hasEscape) {
            return reader.read(data, start + 1, position - 1);
        }
        byte[] decoded = JsonRows.utf8(parse(data, start, position, JsonParser::getString));
        return reader.read(decoded, 0, decoded.length);
    }

    @FunctionalInterface
    interface TextReader<T> {
        T read(byte[] text, int from, int to);
    }

    /** Of the last number. */
    int wholeDigits() {
        return wholeDigits;
    }

    /** The digits in the last number's fraction. */
    int scale() {
        return scale;
    }

    /** Whether the last number has no exponent, and at most so many digits. */
    boolean isShortNumber(int digits) {
        return !hasExponent && wholeDigits + scale <= digits;
    }

    private void open() {
        require(++depth <= JsonRows.MAX_DEPTH);
        position++;
        isAfterOpening = true;
    }

    private void passString() {
        hasEscape = false;
        position = JsonBytes.endOfPlainText(data, position + 1, length);
        while (!accept('"')) {
            passEscape();
            position = JsonBytes.endOfPlainText(data, position, length);
        }
    }

    private void passEscape() {
        hasEscape = true;
        require(accept('\\') && position < length);
        byte code = data[position++];
        require("\"\\/bfnrtu".indexOf(code) >= 0);
        for (int digit = 0; code == 'u' && digit < CODE_UNIT_DIGITS; digit++) {
            require(position < length && HexFormat.isHexDigit(data[position++]));
        }
    }

    private boolean acceptNumber() {
        accept('-');
        wholeDigits = passDigits();
        if (wholeDigits == 0) {
            position = start;
            return false;
        }
        require(wholeDigits == 1 || data[position - wholeDigits] != '0');
        scale = accept('.') ? requireDigits() : 0;
        hasExponent = accept('e') || accept('E');
        if (hasExponent) {
            if (!accept('-')) {
                accept('+');
            }
            requireDigits();
        }
        if (position - start > USUAL_LENGTH) {
            parse(data, start, position, JsonParser::currentToken);
        }
        return true;
    }

    private int requireDigits() {
        int count = passDigits();
        require(count > 0);
        return count;
    }

    private int passDigits() {
        int from = position;
        int at = from;
        while (at < length && data[at] >= '0' && data[at] <= '9') {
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
        do {
            position++;
        } while (position < length && Character.isLetter(data[position]));
        require(parse(data, start, position, JsonParser::isNaN));
        return Start.NOT_FINITE;
    }

    private boolean accept(char expected) {
        boolean found = position < length && data[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    private boolean accept(byte[] expected) {
        int end = position + expected.length;
        boolean found = end <= length && Arrays.equals(data, position, end, expected, 0, expected.length);
        position = found ? end : position;
        return found;
    }

    private boolean isAtEnd() {
        position = JsonBytes.skipBlanks(data, position, length);
        return position == length;
    }

    /** Moves to the next byte that is not white space, of which there must be one. */
    private byte peek() {
        require((position < length && data[position] > ' ') || !isAtEnd());
        return data[position];
    }

    /** What Jackson says at the first token of a range. */
    private <T> T parse(byte[] text, int from, int to, Function<JsonParser, T> question) {
        try (JsonParser parser = JsonRows.JSON.createParser(ObjectReadContext.empty(), text, from, to - from)) {
            parser.nextToken();
            return question.apply(parser);
        } catch (JacksonException _) {
            throw syntaxFault();
        }
    }

    private void require(boolean holds) {
        if (!holds) {
            throw syntaxFault();
        }
    }

    private BadRow syntaxFault() {
        try (var rows = new JsonRows(chunk, layout)) {
            return Objects.requireNonNullElseGet(rows.firstFault(), () -> fault("the row is not valid JSON"));
        }
    }

    /** A fault at the last key or value. */
    BadRow fault(String reason) {
        return new BadRow(chunk.offset() + start, reason);
    }
}
