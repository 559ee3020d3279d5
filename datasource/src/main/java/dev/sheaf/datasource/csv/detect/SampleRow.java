package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateText;
import dev.sheaf.datasource.csv.value.NumberText;
import dev.sheaf.datasource.csv.value.WordText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One of a file's first records, as detection sees it.
 *
 * @param end where the next record starts
 * @param cells without their quotes, and with their spaces
 * @param indented whether every field that could show it has a space after its delimiter
 */
record SampleRow(long offset, long end, List<String> cells, List<Kind> kinds, boolean quoted, boolean indented) {
    private static final Pattern MISSING = Pattern.compile("(?i)#?n/?a|null|none|nan|\\\\N|[-?.]");

    enum Kind {
        EMPTY,
        /** A word for "no value", which could stand in any column. */
        MISSING,
        /** A number, a date, a time or a truth value. */
        VALUE,
        TEXT
    }

    static SampleRow of(Records record, List<String> nullStrings) {
        var cells = new ArrayList<String>();
        var kinds = new ArrayList<Kind>();
        boolean quoted = false;
        boolean indented = true;
        boolean anySpace = false;
        boolean anyBareQuote = false;
        for (int field = 0; field < record.count(); field++) {
            String cell = record.text(field);
            cells.add(cell);
            kinds.add(kind(cell, nullStrings));
            quoted |= record.isQuoted(field);
            if (field > 0 && !cell.isEmpty()) {
                int start = record.start(field);
                boolean hasSpace = record.data()[record.isQuoted(field) ? start - 2 : start] == ' ';
                // Strict readers reject a space before a quote, so a writer may leave it out there.
                indented &= hasSpace || record.isQuoted(field);
                anySpace |= hasSpace;
                anyBareQuote |= !hasSpace;
            }
        }
        return new SampleRow(
                record.offset(), record.nextOffset(), cells, kinds, quoted, indented && (anySpace || !anyBareQuote));
    }

    private static Kind kind(String cell, List<String> nullStrings) {
        if (cell.isBlank()) {
            return Kind.EMPTY;
        }
        if (nullStrings.contains(cell) || MISSING.matcher(cell.strip()).matches()) {
            return Kind.MISSING;
        }
        return isValue(cell.getBytes(StandardCharsets.UTF_8)) ? Kind.VALUE : Kind.TEXT;
    }

    private static boolean isValue(byte[] text) {
        var number = new NumberText(null);
        var date = new DateText();
        return number.read(text, 0, text.length, Convention.DECIMAL_POINT)
                || number.read(text, 0, text.length, Convention.DECIMAL_COMMA)
                || date.read(text, 0, text.length)
                || date.readTime(text, 0, text.length)
                || new WordText().isBoolean(text, 0, text.length);
    }

    int width() {
        return cells.size();
    }

    Kind kind(int column) {
        return column < kinds.size() ? kinds.get(column) : Kind.EMPTY;
    }

    int count(Kind kind) {
        return Collections.frequency(kinds, kind);
    }

    int filled() {
        return width() - count(Kind.EMPTY);
    }

    /** The width without the empty cells at the end. */
    int filledWidth() {
        int width = width();
        while (width > 0 && kinds.get(width - 1) == Kind.EMPTY) {
            width--;
        }
        return width;
    }

    boolean isBlank() {
        return filled() == 0 && !quoted;
    }

    boolean isComment() {
        return cells.getFirst().startsWith("#");
    }
}
