package dev.sheaf.datasource.csv.text;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.limit.ColumnCount;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A cursor over the records of a chunk. A field is a range of the chunk's bytes: escapes are removed in place, so
 * nothing is copied or allocated, and the chunk can be read only once.
 *
 * <p>A line ends with LF, CR or both. A quote is special only at the start of a field, spaces aside, so
 * {@code 12" pipe,"a ""b"""} has the fields {@code 12" pipe} and {@code a "b"}.
 */
public final class Records {
    private static final int INITIAL_FIELDS = 16;

    private final Dialect dialect;
    private final byte[] delimiter;
    private final StrayQuotes strayQuotes;
    private final Stops stops;
    private final boolean splitsAtStops;
    private final byte[] data;
    private final int limit;
    private final long base;
    private int recordStart;
    private int position;
    private int count;
    private int[] starts = new int[INITIAL_FIELDS];
    private int[] ends = new int[INITIAL_FIELDS];
    private boolean[] quoted = new boolean[INITIAL_FIELDS];

    public Records(TextChunk chunk, Dialect dialect) {
        this.dialect = dialect;
        this.delimiter = dialect.delimiterBytes();
        this.strayQuotes = new StrayQuotes(dialect);
        this.data = chunk.data();
        this.limit = chunk.length();
        this.base = chunk.offset();
        this.stops = new Stops(data, limit, delimiter[0], dialect.quote());
        this.splitsAtStops = delimiter.length == 1 && !dialect.skipsInitialSpace();
    }

    /** Moves to the next record, and returns false if there is none. An empty line has one empty field. */
    public boolean next() {
        skipComments();
        if (position == limit) {
            return false;
        }
        recordStart = position;
        count = 0;
        readFields();
        while (position < limit && !isLineBreak(data[position])) {
            position += delimiter.length;
            readFields();
        }
        if (position - recordStart > dialect.maxLineSize()) {
            throw dialect.lineTooLong(offset());
        }
        skipLineBreak();
        return true;
    }

    /** Where the current record starts in the file's text. */
    public long offset() {
        return base + recordStart;
    }

    /** Where the next record starts in the file's text. */
    public long nextOffset() {
        return base + position;
    }

    public int count() {
        return count;
    }

    public byte[] data() {
        return data;
    }

    public int start(int field) {
        return starts[field];
    }

    public int end(int field) {
        return ends[field];
    }

    public boolean isQuoted(int field) {
        return quoted[field];
    }

    public String text(int field) {
        return new String(data, starts[field], ends[field] - starts[field], StandardCharsets.UTF_8);
    }

    /** Whether the fields from {@code first} on hold nothing but spaces. */
    public boolean isEmptyFrom(int first) {
        for (int field = first; field < count; field++) {
            if (skipSpaces(starts[field], ends[field]) < ends[field]) {
                return false;
            }
        }
        return true;
    }

    public boolean hasQuotes() {
        for (int field = 0; field < count; field++) {
            if (quoted[field]) {
                return true;
            }
        }
        return false;
    }

    /** Whether the record is {@code ""} and then only delimiters, with not so much as a space. */
    boolean isQuotesAndDelimiters() {
        return count > 1 && quoted[0] && ends[count - 1] - recordStart == 2 + (count - 1) * delimiter.length;
    }

    /** Whether only blank lines and bare delimiters follow in this chunk. */
    public boolean isLast() {
        for (int at = position; at < limit; at++) {
            if (data[at] != ' ' && data[at] != delimiter[0] && !isLineBreak(data[at])) {
                return false;
            }
        }
        return true;
    }

    /** Makes the current record the last. */
    public void skipRest() {
        position = limit;
    }

    private void growFields() {
        if (count >= ColumnCount.MAX) {
            throw new BadRow(offset(), "the row has too many fields: the limit is " + ColumnCount.MAX);
        }
        int length = Math.min(2 * count, ColumnCount.MAX);
        starts = Arrays.copyOf(starts, length);
        ends = Arrays.copyOf(ends, length);
        quoted = Arrays.copyOf(quoted, length);
    }

    /** Reads one field or more, and leaves the position at a delimiter, a line break or the limit. */
    private void readFields() {
        if (!splitsAtStops || !readUnquotedFields()) {
            readField();
        }
    }

    /** Returns true at the end of the line, and false at the start of a field that needs a closer look. */
    private boolean readUnquotedFields() {
        byte separator = delimiter[0];
        int start = position;
        int field = count;
        int word = start / Long.SIZE;
        boolean endsLine = false;
        for (long left = stops.word(word) & (-1L << start); field < starts.length; left &= left - 1) {
            while (left == 0) {
                left = stops.word(++word);
            }
            int stop = word * Long.SIZE + Long.numberOfTrailingZeros(left);
            byte found = stop < limit ? data[stop] : (byte) '\n';
            starts[field] = start;
            ends[field] = stop;
            quoted[field] = false;
            if (found != separator) {
                endsLine = isLineBreak(found);
                break;
            }
            field++;
            start = stop + 1;
        }
        count = endsLine ? field + 1 : field;
        position = endsLine ? ends[field] : start;
        return endsLine;
    }

    private void readField() {
        if (count == starts.length) {
            growFields();
        }
        int first = skipPadding(position);
        quoted[count] = first < limit && data[first] == dialect.quote();
        if (quoted[count] && dialect.strict()) {
            readQuoted(first);
        } else if (!quoted[count] || !readLeniently(first)) {
            quoted[count] = false;
            starts[count] = count > 0 && dialect.skipsInitialSpace() ? first : position;
            position = endOfPlainField(first);
            ends[count] = position;
        }
        count++;
    }

    private int endOfPlainField(int from) {
        int at = stops.next(from);
        while (at < limit && !isLineBreak(data[at]) && !isDelimiter(at)) {
            at = stops.next(at + 1);
        }
        return at;
    }

    private void readQuoted(int opening) {
        int read = opening + 1;
        int written = read;
        while (true) {
            // After the first escape, every byte has to move.
            if (dialect.escapesByQuotes() && written == read) {
                read = stops.next(read);
                written = read;
            }
            if (read == limit) {
                throw new BadRow(
                        base + opening,
                        "a quote is never closed. Give strict_mode = false to read stray quotes as text, or quote = ''"
                                + " if quotes mean nothing in this file");
            }
            if (dialect.escapesNext(data, read, limit)) {
                read++;
            } else if (data[read] == dialect.quote()) {
                break;
            }
            data[written++] = data[read++];
        }
        starts[count] = opening + 1;
        ends[count] = written;
        position = skipPadding(read + 1);
        if (position < limit && !isLineBreak(data[position]) && !isDelimiter(position)) {
            throw new BadRow(
                    base + opening,
                    "a quoted field goes on after its closing quote. Double the quotes inside it, give"
                            + " strict_mode = false to read stray quotes as text, or give escape or quote = ''");
        }
    }

    /** Returns false, having changed nothing, if the quote opens no field. */
    private boolean readLeniently(int opening) {
        int closing = strayQuotes.closing(data, opening, limit);
        if (closing == StrayQuotes.UNQUOTED || closing == limit) {
            return false;
        }
        int read = opening + 1;
        int written = read;
        while (read < closing) {
            read += dialect.escapesNext(data, read, closing) ? 1 : 0;
            data[written++] = data[read++];
        }
        starts[count] = opening + 1;
        ends[count] = written;
        position = skipPadding(closing + 1);
        return true;
    }

    private boolean isDelimiter(int at) {
        return delimiter.length == 1
                ? data[at] == delimiter[0]
                : Arrays.equals(data, at, Math.min(limit, at + delimiter.length), delimiter, 0, delimiter.length);
    }

    private int skipPadding(int from) {
        return delimiter[0] == ' ' ? from : skipSpaces(from, limit);
    }

    private int skipSpaces(int from, int to) {
        int at = from;
        while (at < to && data[at] == ' ') {
            at++;
        }
        return at;
    }

    private void skipComments() {
        while (position < limit && data[position] == dialect.comment()) {
            while (position < limit && !isLineBreak(data[position])) {
                position++;
            }
            skipLineBreak();
        }
    }

    private void skipLineBreak() {
        if (position < limit && data[position++] == '\r' && position < limit && data[position] == '\n') {
            position++;
        }
    }

    static boolean isLineBreak(byte next) {
        return next == '\n' || next == '\r';
    }
}
