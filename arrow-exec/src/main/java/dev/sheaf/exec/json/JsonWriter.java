package dev.sheaf.exec.json;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;

import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.BytesVector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A reusable builder of one JSON text, which puts in the commas. Belongs to one worker.
 *
 * <pre>
 * writer.open('{').key("a").literal("1").close('}').finish(vector, row);
 * </pre>
 *
 * <p>A value has one spelling: no white space, only the escapes that JSON requires, and a fraction without trailing zeros,
 * so {@code 1.50} and {@code 15e-1} are both {@code 1.5}. No digit that counts is ever dropped.
 */
public final class JsonWriter {
    /** Fractions from 1e-6 up to but not including 1e21 are written without an exponent. */
    private static final int MIN_PLAIN_EXPONENT = -6;

    private static final int MAX_PLAIN_EXPONENT = 20;
    private static final int MAX_EXPONENT_BYTES = 6;
    private static final int INDENTATION = 4;

    private final MemoryReservation memory;
    private final boolean indents;
    private byte[] data = {};
    private int length;
    private int depth;
    private int steps;
    private boolean isAfterValue;
    private boolean isAfterKey;

    public JsonWriter(MemoryReservation memory) {
        this(memory, false);
    }

    private JsonWriter(MemoryReservation memory, boolean indents) {
        this.memory = memory;
        this.indents = indents;
    }

    /** One that gives each value a line of its own. */
    public static JsonWriter indenting(MemoryReservation memory) {
        return new JsonWriter(memory, true);
    }

    /** Drops whatever was written since the last {@link #finish}. */
    public JsonWriter clear() {
        length = 0;
        depth = 0;
        isAfterValue = false;
        isAfterKey = false;
        return this;
    }

    /** Stores the text, and starts the next. */
    public void finish(BytesVector target, int position) {
        target.set(position, data, 0, length);
        clear();
    }

    /** Returns the text, and starts the next. */
    public byte[] finish() {
        byte[] text = Arrays.copyOf(data, length);
        clear();
        return text;
    }

    public JsonWriter open(char bracket) {
        startValue();
        JsonDocument.requireDepth(++depth);
        isAfterValue = false;
        return put(bracket);
    }

    public JsonWriter close(char bracket) {
        depth--;
        if (indents && isAfterValue) {
            breakLine();
        }
        isAfterValue = true;
        return put(bracket);
    }

    public JsonWriter key(String key) {
        return string(key).asKey();
    }

    /** Writes the key of a value in an object. */
    public JsonWriter keyOf(JsonDocument document, int value) {
        return value(document, value - 1).asKey();
    }

    /** Makes a key of the string that was just written. */
    public JsonWriter asKey() {
        isAfterKey = true;
        return indents ? put(':').put(' ') : put(':');
    }

    /** A number or a word, as it is to be spelled. */
    public JsonWriter literal(String spelling) {
        startValue();
        return put(spelling);
    }

    /** A number as one with a fraction or an exponent, which it has even if it is whole. */
    public JsonWriter fraction(BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return literal(
                exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT
                        ? digits.setScale(Math.max(1, digits.scale())).toPlainString()
                        : digits.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent);
    }

    public JsonWriter string(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return string(bytes, 0, bytes.length);
    }

    public JsonWriter string(byte[] text, int from, int to) {
        startValue();
        put('"');
        for (int at = from; at < to; at++) {
            int plainEnd = JsonBytes.endOfPlainText(text, at, to);
            put(text, at, plainEnd);
            at = plainEnd;
            if (at < to) {
                int escape = JsonBytes.ESCAPED.indexOf(text[at]);
                put(escape < 0 ? "\\u%04X".formatted(text[at]) : "\\" + JsonBytes.ESCAPES.charAt(escape));
            }
        }
        return put('"');
    }

    /** Copies a node with all that it holds. */
    public JsonWriter value(JsonDocument document, int node) {
        if (document.isNested(node)) {
            boolean isObject = document.isObject(node);
            open(isObject ? '{' : '[');
            for (int child = document.first(node); child != ABSENT; child = document.next(node, child)) {
                (isObject ? keyOf(document, child) : this).value(document, child);
            }
            return close(isObject ? '}' : ']');
        }
        if (!document.isString(node)) {
            return numberOrWord(document.text(), document.start(node), document.end(node));
        }
        if (document.hasEscape(node)) {
            byte[] text = document.bytes(node);
            return string(text, 0, text.length);
        }
        startValue();
        return put(document.text(), document.start(node), document.end(node));
    }

    private JsonWriter numberOrWord(byte[] text, int from, int to) {
        int point = -1;
        int exponent = -1;
        for (int at = from + 1; at < to && text[from] <= '9'; at++) {
            point = text[at] == '.' ? at : point;
            exponent = text[at] == 'e' || text[at] == 'E' ? at : exponent;
        }
        boolean mayBeTiny = point > 0 && text[point + 1] == '0' && to - point > -MIN_PLAIN_EXPONENT;
        boolean isRespelled = exponent > 0 ? to - exponent <= MAX_EXPONENT_BYTES : mayBeTiny;
        if (isRespelled && to - from <= TextLength.MAX_NUMBER_CHARACTERS) {
            return fraction(new BigDecimal(new String(text, from, to - from, StandardCharsets.US_ASCII)));
        }
        int end = to;
        while (point > 0 && exponent < 0 && end > point + 2 && text[end - 1] == '0') {
            end--;
        }
        boolean isNegativeZero = to - from == 2 && text[from] == '-' && text[from + 1] == '0';
        startValue();
        return put(text, isNegativeZero ? from + 1 : from, end);
    }

    private void startValue() {
        Checkpoint.at(steps++);
        if (isAfterValue && !isAfterKey) {
            put(',');
        }
        if (indents && depth > 0 && !isAfterKey) {
            breakLine();
        }
        isAfterValue = true;
        isAfterKey = false;
    }

    private void breakLine() {
        put("\n" + " ".repeat(depth * INDENTATION));
    }

    private JsonWriter put(char character) {
        reserve(1);
        data[length++] = (byte) character;
        return this;
    }

    private JsonWriter put(String ascii) {
        return put(ascii.getBytes(StandardCharsets.ISO_8859_1), 0, ascii.length());
    }

    private JsonWriter put(byte[] text, int from, int to) {
        reserve(to - from);
        System.arraycopy(text, from, data, length, to - from);
        length += to - from;
        return this;
    }

    private void reserve(int count) {
        if (count > data.length - length) {
            TextLength.check((long) length + count);
            data = memory.grow(data, (long) length + count);
        }
    }
}
