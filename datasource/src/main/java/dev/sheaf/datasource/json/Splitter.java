package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.json.JsonBytes;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file's text into chunks of whole rows, which can then be parsed in any order. It does not judge the text: where
 * that is not JSON, some chunk is not either. A chunk of an array starts at its bracket, or at a comma between two rows.
 */
final class Splitter {
    private static final int CHUNK_BYTES = 1 << 19;
    private static final int FIRST_BUFFER_BYTES = 1 << 13;

    private final InputStream stream;
    private final StoredFile file;
    private final MemoryReservation memory;
    private final JsonLayout layout;

    /** The text from {@code offset} on that is read, and not yet handed out. */
    private byte[] data = {};

    private int length;
    private long offset;
    private boolean isAtEnd;

    Splitter(InputStream stream, long offset, StoredFile file, JsonOptions options, MemoryReservation memory)
            throws IOException {
        this.stream = stream;
        this.offset = offset;
        this.file = file;
        this.memory = memory;
        do {
            fill();
            drop(nextMark(0));
        } while (length == 0 && !isAtEnd);
        layout = chooseLayout(options);
    }

    JsonLayout layout() {
        return layout;
    }

    boolean isExhausted() {
        return isAtEnd && length == 0;
    }

    /** Null after the last. */
    @Nullable
    TextChunk next() throws IOException {
        int end;
        while ((end = isAtEnd ? length : endOfLastRow()) == 0 && !isAtEnd) {
            if (length > TextLength.MAX_BYTES) {
                throw file.error(ErrorKind.RESOURCE, "a row is longer than " + TextLength.LIMIT, null);
            }
            fill();
        }
        if (end == 0) {
            return null;
        }
        var chunk = new TextChunk(offset, Arrays.copyOf(data, end), end);
        drop(end);
        return chunk;
    }

    /** A leading bracket may as well start the first of many rows, or a line of a log such as {@code [INFO] ready}. */
    private JsonLayout chooseLayout(JsonOptions options) {
        JsonLayout stated = options.layout();
        if (length > 0 && data[0] == '[' && (stated == JsonLayout.ARRAY || (stated == null && !hasTextAfterArray()))) {
            return JsonLayout.ARRAY;
        }
        boolean isByLine = stated == JsonLayout.LINES || (stated != JsonLayout.SERIES && !startsIndented());
        return options.ignoreErrors() && isByLine ? JsonLayout.LINES : JsonLayout.SERIES;
    }

    private boolean hasTextAfterArray() {
        return nextMark(endOfValue(0)) < length;
    }

    /** Whether the first line that starts an object or an array leaves it to the next lines, as indented JSON does. */
    private boolean startsIndented() {
        int start = 0;
        while (start < length && !isOneOf(start, "{[")) {
            start = nextMark(JsonBytes.lineEnd(data, start, length));
        }
        int last = previousMark(JsonBytes.lineEnd(data, start, length));
        int next = nextMark(last + 1);
        return next < length
                && isOneOf(last, "{[,")
                && (data[next] == '"' || isOneOf(next - 1, " \t") || (last == start && data[start] == '['));
    }

    /** Zero if no row is known to end. */
    private int endOfLastRow() {
        return switch (layout) {
            case LINES -> JsonBytes.lineStart(data, length);
            case ARRAY -> lastCommaOfArray();
            case SERIES -> {
                int end = lastBreakBetweenValues();
                yield end > 0 ? end : lastEndOnLine();
            }
        };
    }

    /**
     * No string holds a line break, and only between rows do two values have no comma or colon between them. So most
     * series are cut after a look at their last line, indented ones too.
     */
    private int lastBreakBetweenValues() {
        int lineStart = JsonBytes.lineStart(data, previousMark(length));
        while (lineStart > 0) {
            int before = previousMark(lineStart);
            if (before >= 0 && !isOneOf(before, "{[,:") && !isOneOf(nextMark(lineStart), "}],:")) {
                return lineStart;
            }
            lineStart = JsonBytes.lineStart(data, before);
        }
        return 0;
    }

    /** For rows that follow each other without line breaks. */
    private int lastEndOnLine() {
        int last = 0;
        for (int end = endOfValue(nextMark(0)); end < length; end = endOfValue(nextMark(end))) {
            last = end;
        }
        return last;
    }

    /** Only a comma that has a value on each side will do, so that the parser meets every other. */
    private int lastCommaOfArray() {
        int last = 0;
        int comma = 0;
        while (true) {
            int start = nextMark(comma + 1);
            if (start == length) {
                return last;
            }
            last = isOneOf(start, ",]") ? last : comma;
            comma = data[start] == ']' ? start : nextMark(endOfValue(start));
            if (comma == length || (data[comma] == ']' && nextMark(comma + 1) == length)) {
                return last;
            }
            if (data[comma] != ',') {
                // This is no array of rows, and the parser will say why.
                return length;
            }
        }
    }

    private int endOfValue(int start) {
        return JsonBytes.endOfValue(data, start, length);
    }

    private int nextMark(int from) {
        return JsonBytes.skipBlanks(data, from, length);
    }

    /** The last byte before {@code end} that is not white space, or -1. */
    private int previousMark(int end) {
        int at = end - 1;
        while (at >= 0 && JsonBytes.isBlank(data[at])) {
            at--;
        }
        return at;
    }

    private boolean isOneOf(int at, String characters) {
        return characters.indexOf(data[at]) >= 0;
    }

    /** Reads on to a chunk's worth, or to twice as much as now. The buffer of a small file stays small. */
    private void fill() throws IOException {
        long wanted = Math.min(Math.max(CHUNK_BYTES, 2L * length), TextLength.MAX_BYTES + CHUNK_BYTES);
        while (length < wanted && !isAtEnd) {
            Checkpoint.pass();
            data = memory.grow(data, Math.max(FIRST_BUFFER_BYTES, length + 1));
            int count = (int) Math.min(Math.min(wanted, data.length) - length, CHUNK_BYTES);
            int read = stream.readNBytes(data, length, count);
            isAtEnd = read < count;
            length += read;
        }
    }

    private void drop(int count) {
        System.arraycopy(data, count, data, 0, length - count);
        length -= count;
        offset += count;
    }
}
