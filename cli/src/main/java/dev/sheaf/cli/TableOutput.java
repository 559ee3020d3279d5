package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.database.result.TextTable;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jline.utils.WCWidth;

/**
 * Aligned columns for people to read, with numbers to the right. The first rows fix the widths; a wider value further
 * down pushes its line out instead of being cut.
 */
final class TableOutput {
    private static final int MEASURED_ROWS = 10_000;

    private TableOutput() {}

    /** A layout that knows the characters that take two cells of a terminal, or none. */
    static TextTable layout(List<Column> columns) {
        return new TextTable(
                columns.stream().map(Column::name).toList(), character -> Math.max(0, WCWidth.wcwidth(character)));
    }

    static String[] measure(TextTable layout, Row row) {
        return layout.measure(row::get, row::getString);
    }

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        var table = layout(columns);
        var measured = new ArrayList<String[]>();
        while (measured.size() < MEASURED_ROWS && rows.hasNext()) {
            measured.add(measure(table, rows.next()));
        }

        out.write(table.heading());
        for (String[] cells : measured) {
            out.write(table.line(cells));
        }
        while (rows.hasNext()) {
            out.write(table.line(table.cells(rows.next()::getString)));
        }
        out.write('\n');
    }
}
