package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/**
 * How text becomes a field of CSV, in files and in the command's output. As in PostgreSQL, text that would read as NULL
 * is quoted, so by default NULL is an empty field and the empty string is {@code ""}.
 *
 * @param quote empty for none, as {@code escape} is
 */
public record CsvStyle(String delimiter, String quote, String escape, String nullString, boolean escapeFormulas) {
    public static final CsvStyle EXACT = new CsvStyle(",", "\"", "\"", "", false);
    public static final CsvStyle FOR_SPREADSHEETS = new CsvStyle(",", "\"", "\"", "", true);

    /** For names, text and blobs, and not for the likes of numbers, whose minus starts no formula. */
    public String defused(String text) {
        return escapeFormulas ? SpreadsheetFormulas.escape(text) : text;
    }

    /** {@code forced} quotes it even if nothing in it needs that. */
    public String field(String text, boolean forced) {
        boolean special = hasSpecials(text);
        if (quote.isEmpty() ? special : escape.isEmpty() && text.contains(quote)) {
            throw new SheafException(
                    ErrorKind.DATA, "Cannot write " + BadRow.show(text) + " as CSV without a quote and an escape");
        }
        boolean isQuoted = forced
                || special
                || text.isEmpty()
                || text.equals(nullString)
                || (escapeFormulas && SpreadsheetFormulas.needsQuotes(text));
        if (!isQuoted || quote.isEmpty()) {
            return text;
        }
        String inner = escape.equals(quote) || escape.isEmpty() ? text : text.replace(escape, escape + escape);
        return quote + inner.replace(quote, escape + quote) + quote;
    }

    boolean hasSpecials(String text) {
        return text.indexOf(delimiter.charAt(0)) >= 0
                || text.indexOf('\n') >= 0
                || text.indexOf('\r') >= 0
                || (!quote.isEmpty() && text.contains(quote));
    }
}
