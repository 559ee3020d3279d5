package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.datasource.csv.CsvStyle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The values of {@code --format}. Every format streams, so a result may be larger than memory. */
enum OutputFormat {
    TABLE,
    CSV,
    /** CSV in which no text can run as a formula. */
    SPREADSHEET,
    JSON;

    static final String CHOICES = "table (the default), csv, spreadsheet (CSV with formulas escaped) or json.";

    /** For a file whose format nobody has chosen. */
    static OutputFormat ofName(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return name.endsWith(".csv") ? CSV : name.endsWith(".json") ? JSON : TABLE;
    }

    /** Prints the rows of a query, and nothing for any other statement. */
    void print(Result result, Writer out) {
        if (!result.hasRows()) {
            return;
        }
        List<Column> columns = result.columns();
        Iterator<Row> rows = result.rows().iterator();
        // Waiting for the first row keeps a query that fails before it from leaving a header behind.
        var _ = rows.hasNext();
        try {
            switch (this) {
                case TABLE -> TableOutput.write(columns, rows, out);
                case CSV -> CsvOutput.write(columns, rows, out, CsvStyle.EXACT);
                case SPREADSHEET -> CsvOutput.write(columns, rows, out, CsvStyle.FOR_SPREADSHEETS);
                case JSON -> JsonOutput.write(columns, rows, out);
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
