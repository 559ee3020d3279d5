package dev.sheaf.exec.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.text.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Checks a text, and makes the index of a {@link JsonDocument}. It follows the nesting and the usual tokens in one loop that
 * keeps its position in a register, which takes half the time of a {@link JsonCursor}, and leaves all other tokens to one.
 */
final class JsonIndexer {
    private static final int NO_PARENT = -1;

    private final MemoryReservation memory;
    private final JsonCursor cursor = new JsonCursor();
    private byte[] index = {};
    private int indexBytes;

    /** Where the text starts, from which the positions in the index count. */
    private int base;

    JsonIndexer(MemoryReservation memory) {
        this.memory = memory;
    }

    /** The first {@link #indexBytes} are the last text's. */
    byte[] index() {
        return index;
    }

    int indexBytes() {
        return indexBytes;
    }

    /** Returns what is wrong with the text, or null. */
    @Nullable
    String read(byte[] data, int from, int to) {
        base = from;
        indexBytes = 0;
        try {
            return readValues(data, from, to);
        } catch (JsonCursor.Malformed malformed) {
            return fault(cursor.position(), String.valueOf(malformed.getMessage()));
        }
    }

    /** While an array or an object is open, the high half of its entry is the place of the one around it. */
    private @Nullable String readValues(byte[] data, int from, int to) {
        int parent = NO_PARENT;
        int depth = 0;
        byte closing = 0;
        int at = skipBlanks(data, from, to);
        while (true) {
            if (closing == '}') {
                if (at == to || data[at] != '"') {
                    return fault(at, "a key in double quotes is missing");
                }
                at = skipBlanks(data, addString(data, at, to), to);
                if (at == to || data[at] != ':') {
                    return fault(at, "a colon is missing");
                }
                at = skipBlanks(data, at + 1, to);
            }
            byte first = at < to ? data[at] : 0;
            if (first == '{' || first == '[') {
                JsonDocument.requireDepth(++depth);
                int place = indexBytes;
                add(at, parent);
                parent = place;
                closing = closingOf(first);
                at = skipBlanks(data, at + 1, to);
                if (at == to || data[at] != closing) {
                    continue;
                }
            } else {
                at = skipBlanks(data, first == '"' ? addString(data, at, to) : addNumberOrWord(data, at, to), to);
            }
            for (; depth > 0 && at < to && data[at] == closing; at = skipBlanks(data, at + 1, to)) {
                parent = close(parent);
                closing = --depth == 0 ? 0 : closingOf(data[base + (int) Utf8.word(index, parent)]);
            }
            if (depth == 0) {
                return at == to ? null : fault(at, "text follows the value");
            }
            if (at == to || data[at] != ',') {
                return fault(at, "a comma or a closing bracket is missing");
            }
            at = skipBlanks(data, at + 1, to);
        }
    }

    private static byte closingOf(byte opening) {
        return (byte) (opening + ('}' - '{'));
    }

    private static int skipBlanks(byte[] data, int at, int to) {
        return at < to && data[at] <= ' ' ? JsonBytes.skipBlanks(data, at, to) : at;
    }

    private int addString(byte[] data, int start, int to) {
        int quote = JsonBytes.endOfPlainText(data, start + 1, to);
        if (quote == to || data[quote] != '"') {
            return addUnusual(data, start, to);
        }
        add(start, quote + 1 - base);
        return quote + 1;
    }

    /** The usual number has no sign, no exponent and no zero in front. */
    private int addNumberOrWord(byte[] data, int start, int to) {
        int end = skipDigits(data, start, to);
        if (end > start && end + 1 < to && data[end] == '.' && isDigit(data[end + 1])) {
            end = skipDigits(data, end + 2, to);
        }
        if (end == start
                || data[start] == '0'
                || end == to
                || (data[end] != ',' && data[end] != '}' && data[end] != ']')) {
            return addUnusual(data, start, to);
        }
        add(start, end - base);
        return end;
    }

    private static int skipDigits(byte[] data, int from, int to) {
        int at = from;
        while (at < to && isDigit(data[at])) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private int addUnusual(byte[] data, int start, int to) {
        boolean hasEscape = cursor.open(data, start, to).readToken() == JsonCursor.Start.STRING && cursor.hasEscape();
        add(start, (cursor.position() - base) | (hasEscape ? JsonDocument.HAS_ESCAPE : 0));
        return cursor.position();
    }

    private void add(int start, int highHalf) {
        if (index.length - indexBytes < Long.BYTES) {
            grow();
        }
        Utf8.setWord(index, indexBytes, (long) highHalf << Integer.SIZE | (start - base));
        indexBytes += Long.BYTES;
    }

    /** The limit keeps the functions that hold a document's nodes as objects within the heap. */
    private void grow() {
        Checkpoint.pass();
        if (indexBytes >= TextLength.MAX_BYTES) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The JSON has too many keys and values: at 8 bytes each, the limit is " + TextLength.LIMIT);
        }
        index = memory.grow(index, (long) indexBytes + Long.BYTES);
    }

    /** Ends the array or the object whose entry is at {@code place}, and returns the place of the one around it. */
    private int close(int place) {
        long entry = Utf8.word(index, place);
        Utf8.setWord(index, place, (long) (indexBytes / Long.BYTES) << Integer.SIZE | (int) entry);
        return (int) (entry >> Integer.SIZE);
    }

    private String fault(int at, String reason) {
        return "at byte " + (at - base) + ", " + reason;
    }
}
