package dev.sheaf.datasource.csv.value;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** What a cell looks like on its own. Detection goes by it, so the writer quotes the cells that would mislead. */
public enum CellKind {
    EMPTY,
    /** A word for "no value", which could stand in any column. */
    MISSING,
    NUMBER,
    DATE,
    TIME,
    BOOLEAN,
    TEXT;

    private static final Pattern NO_VALUE = Pattern.compile("(?i)#?n/?a|null|none|nan|\\\\N|[-?.]");
    private static final Pattern TOTALS = Pattern.compile("(?i)(grand )?totals?:?");

    public static CellKind of(String cell) {
        if (cell.isBlank()) {
            return EMPTY;
        }
        if (NO_VALUE.matcher(cell.strip()).matches()) {
            return MISSING;
        }
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        var number = new NumberText(null);
        if (number.read(text, 0, text.length, Convention.DECIMAL_POINT)
                || number.read(text, 0, text.length, Convention.DECIMAL_COMMA)) {
            return NUMBER;
        }
        var date = new DateText();
        if (date.read(text, 0, text.length)) {
            return DATE;
        }
        if (date.readTime(text, 0, text.length)) {
            return TIME;
        }
        return new WordText().isBoolean(text, 0, text.length) ? BOOLEAN : TEXT;
    }

    /** Whether a row that starts with {@code cell} may be the sum of the others. */
    public static boolean announcesTotals(String cell) {
        // The writer asks this of every value, and the first letter spares nearly all of them the pattern.
        String label = cell.strip();
        return !label.isEmpty()
                && "TtGg".indexOf(label.charAt(0)) >= 0
                && TOTALS.matcher(label).matches();
    }

    /** Whether it is a number, a date, a time or a truth value. */
    public boolean isValue() {
        return this != EMPTY && this != MISSING && this != TEXT;
    }
}
