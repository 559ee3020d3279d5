package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jline.utils.WCWidth;

/** The widths of a text table's columns, in terminal cells, and the lines that follow from them. */
final class TableLayout {
    private static final String GAP = " | ";

    private final String[] header;
    private final int[] widths;
    private final boolean[] numeric;

    TableLayout(List<Column> columns) {
        header = columns.stream().map(column -> printable(column.name())).toArray(String[]::new);
        widths = Arrays.stream(header).mapToInt(TableLayout::width).toArray();
        numeric = new boolean[header.length];
    }

    private TableLayout(String[] header, int[] widths, boolean[] numeric) {
        this.header = header;
        this.widths = widths;
        this.numeric = numeric;
    }

    /** Makes room for a row, and returns its cells. */
    String[] measure(Row row) {
        String[] cells = cells(row);
        for (int column = 0; column < widths.length; column++) {
            numeric[column] |= row.get(column) instanceof Number;
            widths[column] = Math.max(widths[column], width(cells[column]));
        }
        return cells;
    }

    String[] cells(Row row) {
        var cells = new String[widths.length];
        Arrays.setAll(cells, column -> printable(Objects.requireNonNullElse(row.getString(column), "NULL")));
        return cells;
    }

    int columnCount() {
        return widths.length;
    }

    int lineWidth() {
        return Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1);
    }

    /** The layout of the first {@code count} columns, with none wider than {@code limit} unless it holds numbers. */
    TableLayout narrowed(int count, int limit) {
        var narrow = new int[count];
        Arrays.setAll(
                narrow, column -> numeric[column] && count > 1 ? widths[column] : Math.min(widths[column], limit));
        return new TableLayout(header, narrow, numeric);
    }

    /** The cells of this layout's columns, each ending in an ellipsis if it was too wide. */
    String[] cut(String[] cells) {
        var cut = new String[widths.length];
        Arrays.setAll(cut, column -> cut(cells[column], widths[column]));
        return cut;
    }

    private static String cut(String cell, int limit) {
        if (width(cell) <= limit) {
            return cell;
        }
        int end = 0;
        for (int used = cellsOf(cell.codePointAt(0)); used < limit; used += cellsOf(cell.codePointAt(end))) {
            end = cell.offsetByCodePoints(end, 1);
        }
        return cell.substring(0, end) + "…";
    }

    /** The column names, and a rule under them. */
    String heading() {
        var rule = new StringJoiner("-+-", "", "\n");
        for (int width : widths) {
            rule.add("-".repeat(width));
        }
        return line(cut(header)) + rule;
    }

    /** Numbers stand to the right. */
    String line(String[] cells) {
        var line = new StringJoiner(GAP);
        for (int column = 0; column < cells.length; column++) {
            String padding = " ".repeat(Math.max(0, widths[column] - width(cells[column])));
            line.add(numeric[column] ? padding + cells[column] : cells[column] + padding);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private static int width(String cell) {
        return cell.codePoints().map(TableLayout::cellsOf).sum();
    }

    private static int cellsOf(int codePoint) {
        return Math.max(0, WCWidth.wcwidth(codePoint));
    }

    /** Control characters would break the layout, or command the terminal. */
    static String printable(String text) {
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
