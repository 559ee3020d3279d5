package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.database.result.TextTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * As much of a result as fits a terminal: its first and last rows, and its first columns, with long values cut. The
 * last line says what was left out. Only the rows that are shown are kept in memory.
 */
final class FittedTable {
    /** The entry, the heading, the ellipsis, the count, the time and the next prompt. */
    private static final int OTHER_LINES = 7;
    /** Columns are dropped before any is cut shorter than this, which holds a timestamp. */
    private static final int READABLE_WIDTH = 19;

    private FittedTable() {}

    static String of(List<Column> columns, Iterable<Row> rows, int width, int height) {
        // A plan makes no sense without its middle or the ends of its lines.
        boolean isPlan = columns.size() == 1 && columns.getFirst().name().equals("plan");
        int half = isPlan ? Integer.MAX_VALUE : Math.max(1, (height - OTHER_LINES) / 2);
        var shown = new ArrayList<Row>();
        var last = new ArrayDeque<Row>();
        long total = 0;
        for (Row row : rows) {
            if (total++ < half) {
                shown.add(row);
            } else if (last.add(row) && last.size() > half) {
                last.remove();
            }
        }
        shown.addAll(last);

        var whole = TableOutput.layout(columns);
        List<String[]> cells =
                shown.stream().map(row -> TableOutput.measure(whole, row)).toList();
        if (isPlan) {
            return String.join("", cells.stream().map(whole::line).toList());
        }
        TextTable layout = fit(whole, width);
        var text = new StringBuilder(layout.heading());
        for (int row = 0; row < cells.size(); row++) {
            text.append(row == half && total > cells.size() ? "…\n" : "");
            text.append(layout.line(layout.cut(cells.get(row))));
        }
        return text + summary(total, cells.size(), columns.size(), layout.columnCount());
    }

    private static TextTable fit(TextTable whole, int width) {
        int count = Math.min(whole.columnCount(), width);
        while (count > 1 && whole.narrowed(count, READABLE_WIDTH).lineWidth() > width) {
            count--;
        }
        int limit = width;
        while (whole.narrowed(count, limit).lineWidth() > width) {
            limit--;
        }
        return whole.narrowed(count, limit);
    }

    private static String summary(long rows, int shownRows, int columns, int shownColumns) {
        return "(" + count(rows, "row") + (shownRows < rows ? ", " + shownRows + " shown" : "")
                + (shownColumns < columns ? "; " + count(columns, "column") + ", " + shownColumns + " shown" : "")
                + ")\n";
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
