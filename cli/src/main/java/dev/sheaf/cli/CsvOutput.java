package dev.sheaf.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.sheaf.Column;
import dev.sheaf.Row;
import dev.sheaf.datasource.csv.Formulas;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/** CSV with a header line. As in PostgreSQL, NULL is an empty field and the empty string is {@code ""}. */
final class CsvOutput {
    private CsvOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        write(columns, rows, out, QuoteStrategies.EMPTY, text -> text);
    }

    /** Numbers stay numbers, negative ones too. */
    static void writeForSpreadsheets(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        var quoting = new QuoteStrategy() {
            @Override
            public boolean quoteEmpty(int line, int column) {
                return true;
            }

            @Override
            public boolean quoteValue(int line, int column, String value) {
                return Formulas.needsQuotes(value);
            }
        };
        write(columns, rows, out, quoting, Formulas::escape);
    }

    private static void write(
            List<Column> columns, Iterator<Row> rows, Writer out, QuoteStrategy quoting, UnaryOperator<String> escape)
            throws IOException {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(quoting)
                .build(out);
        csv.writeRecord(columns.stream().map(Column::name).map(escape).toList());
        List<Boolean> isText = columns.stream()
                .map(column -> List.of("VARCHAR", "BLOB").contains(column.type()))
                .toList();
        var fields = new String[columns.size()];
        while (rows.hasNext()) {
            Row row = rows.next();
            for (int column = 0; column < fields.length; column++) {
                String text = row.getString(column);
                fields[column] = text != null && isText.get(column) ? escape.apply(text) : text;
            }
            csv.writeRecord(fields);
        }
        csv.flush();
    }
}
