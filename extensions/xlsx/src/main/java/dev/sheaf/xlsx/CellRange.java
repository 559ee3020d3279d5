package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.ReadOptions;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Part of a sheet, such as {@code B2:D9}. Rows and columns count from 1, both ends belong to it, and 0 is an open end. */
record CellRange(int firstColumn, int firstRow, int lastColumn, int lastRow) {
    static final int MAX_ROWS = 1 << 20;
    static final int MAX_COLUMNS = 1 << 14;
    static final CellRange ALL = new CellRange(0, 0, 0, 0);

    private static final String CORNER = "\\$?([A-Z]{0,3})\\$?([1-9]\\d{0,6})?";
    private static final Pattern FORM = Pattern.compile(CORNER + "(?::" + CORNER + ")?");
    private static final int LETTERS = 26;

    static CellRange parse(String text) {
        Matcher parts = FORM.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (parts.matches()) {
            var range = new CellRange(
                    column(parts.group(1)), row(parts.group(2)), column(parts.group(3)), row(parts.group(4)));
            if (!range.equals(ALL)
                    && isSpan(range.firstColumn, range.lastColumn, MAX_COLUMNS)
                    && isSpan(range.firstRow, range.lastRow, MAX_ROWS)) {
                return range;
            }
        }
        throw ReadOptions.invalid(
                "range",
                "must be like 'B2:D9', 'B2:D' or 'B:D', from top left to bottom right within A1:XFD" + MAX_ROWS
                        + ", not '" + text + "'");
    }

    private static boolean isSpan(int first, int last, int most) {
        return Math.max(first, last) <= most && (last == 0 || first <= last);
    }

    private static int column(@Nullable String letters) {
        return letters == null ? 0 : letters.chars().reduce(0, (number, letter) -> number * LETTERS + letter - 'A' + 1);
    }

    private static int row(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    static String letters(int column) {
        return column == 0 ? "" : letters((column - 1) / LETTERS) + (char) ('A' + (column - 1) % LETTERS);
    }

    boolean hasColumn(int column) {
        return column >= firstColumn && (lastColumn == 0 || column <= lastColumn);
    }

    boolean endsBefore(int row) {
        return lastRow != 0 && row > lastRow;
    }
}
