package dev.sheaf.engine.result;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Aligned columns for people to read, with numbers to the right. The first rows fix the widths; a wider value further
 * down pushes its line out instead of being cut.
 */
public final class TextTable<R> {
    private static final int MEASURED_ROWS = 10_000;

    private final Cell<R, Object> values;
    private final Cell<R, String> texts;
    private final int[] widths;
    private final boolean[] numeric;

    /** Reads one column of a row. */
    @FunctionalInterface
    public interface Cell<R, T> {
        @Nullable
        T of(R row, int column);
    }

    private TextTable(int columnCount, Cell<R, Object> values, Cell<R, String> texts) {
        this.values = values;
        this.texts = texts;
        widths = new int[columnCount];
        numeric = new boolean[columnCount];
    }

    public static <R> void write(
            List<String> names, Iterator<R> rows, Cell<R, Object> values, Cell<R, String> texts, Appendable out)
            throws IOException {
        var table = new TextTable<>(names.size(), values, texts);
        String[] header = names.stream().map(TextTable::printable).toArray(String[]::new);
        table.widenFor(header);
        var measured = new ArrayList<String[]>();
        while (measured.size() < MEASURED_ROWS && rows.hasNext()) {
            measured.add(table.measure(rows.next()));
        }

        out.append(table.line(header));
        out.append(table.rule());
        for (String[] cells : measured) {
            out.append(table.line(cells));
        }
        while (rows.hasNext()) {
            out.append(table.line(table.cells(rows.next())));
        }
    }

    private String[] measure(R row) {
        for (int column = 0; column < numeric.length; column++) {
            numeric[column] |= values.of(row, column) instanceof Number;
        }
        String[] cells = cells(row);
        widenFor(cells);
        return cells;
    }

    private void widenFor(String[] cells) {
        Arrays.setAll(widths, column -> Math.max(widths[column], width(cells[column])));
    }

    private String[] cells(R row) {
        var cells = new String[widths.length];
        Arrays.setAll(cells, column -> printable(Objects.requireNonNullElse(texts.of(row, column), "NULL")));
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
