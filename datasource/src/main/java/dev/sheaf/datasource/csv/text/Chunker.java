package dev.sheaf.datasource.csv.text;

import dev.sheaf.datasource.text.TextChunk;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts text into chunks of whole records, which can then be parsed in any order. A line break inside quotes ends no
 * record, so this follows the quotes, and must agree with {@link Records} on which of them open a field.
 */
public final class Chunker {
    private static final int CHUNK_BYTES = 1 << 19;

    private final InputStream stream;
    private final Dialect dialect;
    private final byte[] delimiter;
    private final StrayQuotes strayQuotes;
    private long offset;
    private byte[] rest = {};
    private boolean exhausted;

    /** {@code stream} is at {@code offset}, where a record starts. */
    public Chunker(InputStream stream, long offset, Dialect dialect) {
        this.stream = stream;
        this.offset = offset;
        this.dialect = dialect;
        this.delimiter = dialect.delimiterBytes();
        this.strayQuotes = new StrayQuotes(dialect);
    }

    /** Whether the last chunk has been returned. */
    public boolean isExhausted() {
        return exhausted;
    }

    public TextChunk next() throws IOException {
        while (true) {
            if (rest.length > dialect.maxLineSize() + 1) {
                throw dialect.lineTooLong(offset);
            }
            byte[] data = Arrays.copyOf(rest, rest.length + Math.max(CHUNK_BYTES, rest.length));
            int length = rest.length + stream.readNBytes(data, rest.length, data.length - rest.length);
            exhausted = length < data.length;
            int end = exhausted ? length : endOfLastRecord(data);
            rest = Arrays.copyOfRange(data, end, length);
            if (end > 0 || exhausted) {
                offset += end;
                return new TextChunk(offset - end, data, end);
            }
        }
    }

    /** Zero if there is none. A carriage return in the last byte may be half a line break, and does not count. */
    private int endOfLastRecord(byte[] data) {
        var stops = new Stops(data, data.length, dialect.quote(), Dialect.NONE);
        int recordStart = 0;
        int at = stops.next(0);
        while (at < data.length) {
            int next = at + 1;
            if (Records.isLineBreak(data[at])) {
                recordStart = data[at] == '\n' || next < data.length ? next : recordStart;
            } else if (data[recordStart] != dialect.comment() && startsField(data, recordStart, at)) {
                next = afterClosingQuote(data, stops, next);
            }
            at = stops.next(Math.min(next, data.length));
        }
        return recordStart;
    }

    private boolean startsField(byte[] data, int recordStart, int quote) {
        for (int at = quote; at > recordStart; at--) {
            int from = Math.max(recordStart, at - delimiter.length);
            if (Arrays.equals(data, from, at, delimiter, 0, delimiter.length)) {
                return true;
            }
            if (data[at - 1] != ' ') {
                return false;
            }
        }
        return true;
    }

    private int afterClosingQuote(byte[] data, Stops stops, int from) {
        if (!dialect.strict()) {
            int closing = strayQuotes.closing(data, from - 1, data.length);
            return closing == StrayQuotes.UNQUOTED ? from : closing + 1;
        }
        int at = from;
        while ((at = dialect.escapesByQuotes() ? stops.next(at) : at) < data.length) {
            if (dialect.escapesNext(data, at, data.length)) {
                at += 2;
            } else if (data[at++] == dialect.quote()) {
                break;
            }
        }
        return at;
    }
}
