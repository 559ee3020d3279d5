package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.csv.value.CellKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One of a file's first records, as detection sees it.
 *
 * @param end where the next record starts
 * @param indented whether every field that could show it has a space after its delimiter
 */
record SampleRow(long offset, long end, List<Cell> cells, boolean indented) {
    static SampleRow of(Records record, List<String> nullStrings) {
        var cells = new ArrayList<Cell>();
        boolean indented = true;
        boolean anySpace = false;
        boolean anyBareQuote = false;
        for (int field = 0; field < record.count(); field++) {
            String text = record.text(field);
            CellKind kind = !text.isBlank() && nullStrings.contains(text) ? CellKind.MISSING : CellKind.of(text);
            cells.add(new Cell(text, kind, record.isQuoted(field)));
            if (field > 0 && !text.isEmpty()) {
                int start = record.start(field);
                boolean hasSpace = record.data()[record.isQuoted(field) ? start - 2 : start] == ' ';
                // Strict readers reject a space before a quote, so a writer may leave it out there.
                indented &= hasSpace || record.isQuoted(field);
                anySpace |= hasSpace;
                anyBareQuote |= !hasSpace;
            }
        }
        return new SampleRow(record.offset(), record.nextOffset(), cells, indented && (anySpace || !anyBareQuote));
    }

    int width() {
        return cells.size();
    }

    Cell cell(int column) {
        return column < cells.size() ? cells.get(column) : Cell.ABSENT;
    }

    boolean has(Predicate<Cell> test) {
        return cells.stream().anyMatch(test);
    }

    int count(Predicate<Cell> test) {
        return (int) cells.stream().filter(test).count();
    }

    int filled() {
        return width() - count(Cell::isEmpty);
    }

    /** The width without the empty cells at the end. */
    int filledWidth() {
        int width = width();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    boolean isBlank() {
        return filled() == 0 && !has(Cell::quoted);
    }

    boolean isComment() {
        return cell(0).text().startsWith("#") && !cell(0).quoted();
    }
}
