package dev.sheaf.datasource.csv.text;

import java.util.Arrays;

/**
 * Finds the end of a quoted field when quotes inside it may not be escaped. A quote then closes the field only before a
 * delimiter or the end of a line. A field with a stray quote must close on its own line, and before the next quoted
 * field, so that it can never swallow a row. If it does not, its first quote was text too.
 *
 * <pre>
 * 1,"12" pipe",3     the field 12" pipe
 * 1,"Big" Jim,3      the field "Big" Jim
 * </pre>
 */
final class StrayQuotes {
    /** The field is not a quoted one after all. */
    static final int UNQUOTED = -1;

    private final Dialect dialect;
    private final byte[] delimiter;

    StrayQuotes(Dialect dialect) {
        this.dialect = dialect;
        this.delimiter = dialect.delimiterBytes();
    }

    /** The position of the closing quote, {@link #UNQUOTED}, or {@code limit} if the text ends first. */
    int closing(byte[] data, int opening, int limit) {
        boolean hasStray = false;
        boolean hasBreak = false;
        int at = opening + 1;
        while (at < limit) {
            if (dialect.escapesNext(data, at, limit)) {
                at++;
            } else if (data[at] == dialect.quote()) {
                if (endsField(data, at + 1, limit)) {
                    return at;
                }
                if (hasStray && isDelimiter(data, Math.max(opening, at - delimiter.length), at)) {
                    return UNQUOTED;
                }
                hasStray = true;
            }
            hasBreak |= Records.isLineBreak(data[at++]);
            if (hasStray && hasBreak) {
                return UNQUOTED;
            }
        }
        return limit;
    }

    private boolean endsField(byte[] data, int from, int limit) {
        int at = from;
        while (at < limit && data[at] == ' ' && delimiter[0] != ' ') {
            at++;
        }
        return at == limit || Records.isLineBreak(data[at]) || isDelimiter(data, at, limit);
    }

    private boolean isDelimiter(byte[] data, int at, int limit) {
        return Arrays.equals(data, at, Math.min(limit, at + delimiter.length), delimiter, 0, delimiter.length);
    }
}
