package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Aligned columns for people to read, with numbers to the right. The first rows fix the widths; a wider value further
 * down pushes its line out instead of being cut.
 */
final class TableOutput {
    private static final int MEASURED_ROWS = 10_000;

    private final int[] widths;
    private final boolean[] numeric;

    private TableOutput(int columnCount) {
        widths = new int[columnCount];
        numeric = new boolean[columnCount];
    }

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        var table = new TableOutput(columns.size());
        String[] header =
                columns.stream().map(column -> printable(column.name())).toArray(String[]::new);
        table.widenFor(header);
        var measured = new ArrayList<String[]>();
        while (measured.size() < MEASURED_ROWS && rows.hasNext()) {
            measured.add(table.measure(rows.next()));
        }

        out.write(table.line(header));
        out.write(table.rule());
        for (String[] cells : measured) {
            out.write(table.line(cells));
        }
        while (rows.hasNext()) {
            out.write(table.line(table.cells(rows.next())));
        }
        out.write('\n');
    }

    private String[] measure(Row row) {
        for (int column = 0; column < numeric.length; column++) {
            numeric[column] |= row.get(column) instanceof Number;
        }
        String[] cells = cells(row);
        widenFor(cells);
        return cells;
    }

    private void widenFor(String[] cells) {
        Arrays.setAll(widths, column -> Math.max(widths[column], width(cells[column])));
    }

    private String[] cells(Row row) {
        var cells = new String[widths.length];
        Arrays.setAll(cells, column -> printable(Objects.requireNonNullElse(row.getString(column), "NULL")));
        return cells;
    }

    private String line(String[] cells) {
        var line = new StringJoiner(" | ");
        for (int column = 0; column < cells.length; column++) {
            String padding = " ".repeat(Math.max(0, widths[column] - width(cells[column])));
            line.add(numeric[column] ? padding + cells[column] : cells[column] + padding);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private String rule() {
        var rule = new StringJoiner("-+-", "", "\n");
        for (int width : widths) {
            rule.add("-".repeat(width));
        }
        return rule.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    /** Control characters would break the layout, or command the terminal. */
    private static String printable(String text) {
        var escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            switch (character) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (Character.isISOControl(character)) {
                        escaped.append("\\x%02X".formatted((int) character));
                    } else {
                        escaped.append(character);
                    }
                }
            }
        }
        return escaped.toString();
    }
}
