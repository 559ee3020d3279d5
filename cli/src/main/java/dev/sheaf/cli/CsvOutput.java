package dev.sheaf.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sheaf.Column;
import dev.sheaf.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/** CSV with a header line. As in PostgreSQL, NULL is an empty field and the empty string is {@code ""}. */
final class CsvOutput {
    private CsvOutput() {}

    static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        csv.writeRecord(columns.stream().map(Column::name).toList());
        var fields = new String[columns.size()];
        while (rows.hasNext()) {
            Row row = rows.next();
            for (int column = 0; column < fields.length; column++) {
                fields[column] = row.getString(column);
            }
            csv.writeRecord(fields);
        }
        csv.flush();
    }
}
