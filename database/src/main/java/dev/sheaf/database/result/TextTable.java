package dev.sheaf.database.result;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The widths of a text table's columns, in terminal cells, and the lines that follow from them. */
public final class TextTable {
    private static final String GAP = " | ";

    private final IntUnaryOperator cellsOf;
    private final String[] header;
    private final int[] widths;
    private final boolean[] numeric;

    /** {@code cellsOf} gives the width of a code point. */
    public TextTable(List<String> names, IntUnaryOperator cellsOf) {
        this.cellsOf = cellsOf;
        header = names.stream().map(TextTable::printable).toArray(String[]::new);
        widths = Arrays.stream(header).mapToInt(this::width).toArray();
        numeric = new boolean[header.length];
    }

    private TextTable(IntUnaryOperator cellsOf, String[] header, int[] widths, boolean[] numeric) {
        this.cellsOf = cellsOf;
        this.header = header;
        this.widths = widths;
        this.numeric = numeric;
    }

    /** Makes room for a row, whose values and texts these give by column, and returns its cells. */
    public String[] measure(IntFunction<@Nullable Object> values, IntFunction<@Nullable String> texts) {
        String[] cells = cells(texts);
        for (int column = 0; column < widths.length; column++) {
            numeric[column] |= values.apply(column) instanceof Number;
            widths[column] = Math.max(widths[column], width(cells[column]));
        }
        return cells;
    }

    public String[] cells(IntFunction<@Nullable String> texts) {
        var cells = new String[widths.length];
        Arrays.setAll(cells, column -> printable(Objects.requireNonNullElse(texts.apply(column), "NULL")));
        return cells;
    }

    public int columnCount() {
        return widths.length;
    }

    public int lineWidth() {
        return Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1);
    }

    /** The layout of the first {@code count} columns, with none wider than {@code limit} unless it holds numbers. */
    public TextTable narrowed(int count, int limit) {
        var narrow = new int[count];
        Arrays.setAll(
                narrow, column -> numeric[column] && count > 1 ? widths[column] : Math.min(widths[column], limit));
        return new TextTable(cellsOf, header, narrow, numeric);
    }

    /** The cells of this layout's columns, each ending in an ellipsis if it was too wide. */
    public String[] cut(String[] cells) {
        var cut = new String[widths.length];
        Arrays.setAll(cut, column -> cut(cells[column], widths[column]));
        return cut;
    }

    private String cut(String cell, int limit) {
        if (width(cell) <= limit) {
            return cell;
        }
        int end = 0;
        for (int used = cellsOf.applyAsInt(cell.codePointAt(0));
                used < limit;
                used += cellsOf.applyAsInt(cell.codePointAt(end))) {
            end = cell.offsetByCodePoints(end, 1);
        }
        return cell.substring(0, end) + "…";
    }

    /** The column names, and a rule under them. */
    public String heading() {
        var rule = new StringJoiner("-+-", "", "\n");
        for (int width : widths) {
            rule.add("-".repeat(width));
        }
        return line(cut(header)) + rule;
    }

    /** Numbers stand to the right. */
    public String line(String[] cells) {
        var line = new StringJoiner(GAP);
        for (int column = 0; column < cells.length; column++) {
            String padding = " ".repeat(Math.max(0, widths[column] - width(cells[column])));
            line.add(numeric[column] ? padding + cells[column] : cells[column] + padding);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private int width(String cell) {
        return cell.codePoints().map(cellsOf).sum();
    }

    /** Control characters would break the layout, or command the terminal. */
    public static String printable(String text) {
        var escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            switch (character) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (isControl(character)) {
                        escaped.append((character <= 0xFF ? "\\x%02X" : "\\u%04X").formatted((int) character));
                    } else {
                        escaped.append(character);
                    }
                }
            }
        }
        return escaped.toString();
    }

    /** The control characters, the line and paragraph separators, and those that reorder the rest of a line. */
    public static boolean isControl(int character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
