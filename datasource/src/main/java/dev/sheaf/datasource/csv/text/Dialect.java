package dev.sheaf.datasource.csv.text;

import dev.sheaf.datasource.text.BadRow;
import java.nio.charset.StandardCharsets;

/**
 * How a file separates its fields. Quote, escape and comment are ASCII characters, or {@link #NONE}.
 *
 * @param escape what precedes a quote inside quotes: the quote itself, or usually a backslash
 * @param comment what starts a line that is to be ignored
 * @param skipsInitialSpace whether the spaces after a delimiter belong to it
 * @param strict whether a stray quote in a quoted field is an error
 */
public record Dialect(
        String delimiter,
        int quote,
        int escape,
        int comment,
        boolean skipsInitialSpace,
        boolean strict,
        int maxLineSize) {
    /** Equal to no byte. */
    public static final int NONE = 256;

    public Dialect skippingInitialSpace(boolean skips) {
        return new Dialect(delimiter, quote, escape, comment, skips, strict, maxLineSize);
    }

    public Dialect lenient() {
        return new Dialect(delimiter, quote, escape, comment, skipsInitialSpace, false, maxLineSize);
    }

    byte[] delimiterBytes() {
        return delimiter.getBytes(StandardCharsets.UTF_8);
    }

    /** Whether nothing but a quote is special inside quotes. */
    boolean escapesByQuotes() {
        return escape == quote || escape == NONE;
    }

    /** Whether the byte at {@code at}, which is inside quotes, makes the next one stand for itself. */
    boolean escapesNext(byte[] data, int at, int limit) {
        return data[at] == escape && at + 1 < limit && (data[at + 1] == quote || data[at + 1] == escape);
    }

    BadRow lineTooLong(long offset) {
        return new BadRow(
                offset,
                "the row is longer than the limit of " + maxLineSize
                        + " bytes. Look for a quote that is never closed, or raise max_line_size");
    }
}
