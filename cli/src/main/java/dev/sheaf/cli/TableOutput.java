package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Aligned columns for people to read, with numbers to the right. The first rows fix the widths; a wider value further
 * down pushes its line out instead of being cut.
 */
final class TableOutput {
    private static final int MEASURED_ROWS = 10_000;

    private TableOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        var table = new TableLayout(columns);
        var measured = new ArrayList<String[]>();
        while (measured.size() < MEASURED_ROWS && rows.hasNext()) {
            measured.add(table.measure(rows.next()));
        }

        out.write(table.heading());
        for (String[] cells : measured) {
            out.write(table.line(cells));
        }
        while (rows.hasNext()) {
            out.write(table.line(table.cells(rows.next())));
        }
        out.write('\n');
    }
}
