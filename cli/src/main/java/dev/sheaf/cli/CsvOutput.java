package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.datasource.csv.CsvStyle;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;

/** CSV with a header line. */
final class CsvOutput {
    private CsvOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out, CsvStyle style) throws IOException {
        List<Boolean> isText = columns.stream()
                .map(column -> List.of("VARCHAR", "BLOB").contains(column.type()))
                .toList();
        var header = new StringJoiner(style.delimiter(), "", "\n");
        for (int column = 0; column < columns.size(); column++) {
            header.add(field(style.defused(columns.get(column).name()), column, style));
        }
        out.write(header.toString());
        while (rows.hasNext()) {
            Row row = rows.next();
            var line = new StringJoiner(style.delimiter(), "", "\n");
            for (int column = 0; column < columns.size(); column++) {
                String text = row.getString(column);
                line.add(
                        text == null
                                ? style.nullString()
                                : field(isText.get(column) ? style.defused(text) : text, column, style));
            }
            out.write(line.toString());
        }
    }

    /** A line that starts with # could pass for a comment. */
    private static String field(String text, int column, CsvStyle style) {
        return style.field(text, column == 0 && text.startsWith("#"));
    }
}
