package dev.sheaf.datasource.csv;

/** Keeps a spreadsheet that opens a CSV file from taking its text for formulas. */
final class SpreadsheetFormulas {
    /** With the full-width forms, which some spreadsheets take for the plain ones. */
    private static final String STARTS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    private static final String DELIMITERS = ",;\t";

    private SpreadsheetFormulas() {}

    /** Puts an apostrophe before text that would run, even after white space that an import may trim. */
    static String escape(String text) {
        String trimmed = text.stripLeading();
        boolean runs = (!trimmed.isEmpty() && STARTS.indexOf(trimmed.charAt(0)) >= 0)
                || text.startsWith("\t")
                || text.startsWith("\r");
        return runs ? "'" + text : text;
    }

    /** A spreadsheet chooses the delimiter by its locale, so unquoted {@code a;=b} could start a cell with a formula. */
    static boolean needsQuotes(String text) {
        return text.chars().anyMatch(character -> DELIMITERS.indexOf(character) >= 0);
    }
}
