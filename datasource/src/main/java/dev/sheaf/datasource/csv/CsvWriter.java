package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.csv.text.Marks;
import dev.sheaf.datasource.format.ColumnList;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.scalar.time.TimeFormat;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes UTF-8 CSV with LF line ends. Values are spelled as CAST spells them, and quoted only where they must be. */
final class CsvWriter extends StreamOutput {
    private static final List<String> OPTIONS = List.of(
            "header",
            "delimiter",
            "delim",
            "sep",
            "quote",
            "escape",
            "null",
            "nullstr",
            "force_quote",
            "dateformat",
            "timestampformat",
            "compression",
            "escape_formulas");

    private final List<Field> fields;
    private final Style style;
    private boolean headerIsDue;

    private record Style(
            String delimiter,
            String quote,
            String escape,
            String nullString,
            BitSet forced,
            boolean escapeFormulas,
            @Nullable TimeFormat dates,
            @Nullable TimeFormat timestamps) {}

    private CsvWriter(Path target, Compression compression, List<Field> fields, Style style, boolean header) {
        super(target, compression);
        this.fields = fields;
        this.style = style;
        this.headerIsDue = header;
    }

    static CsvWriter create(Path target, List<Field> fields, Map<String, String> given) {
        ReadOptions options = ReadOptions.ofWriter("CSV", given, OPTIONS);
        Marks marks = Marks.parse(options);
        boolean tabs = Compression.withoutSuffix(target.toString())
                .toLowerCase(Locale.ROOT)
                .endsWith(".tsv");
        String quote = text(marks.quote(), "\"");
        var style = new Style(
                Objects.requireNonNullElse(marks.delimiter(), tabs ? "\t" : ","),
                quote,
                text(marks.escape(), quote),
                options.text("null", "nullstr").orElse(""),
                forced(options.text("force_quote").orElse(""), fields),
                options.flag("escape_formulas").orElse(false),
                options.text("dateformat").map(TimeFormat::forPrinting).orElse(null),
                options.text("timestampformat").map(TimeFormat::forPrinting).orElse(null));
        if (hasSpecials(style.nullString(), style)) {
            throw ReadOptions.invalid("null", "cannot contain the delimiter, the quote or a line break");
        }
        return new CsvWriter(
                target,
                Compression.ofOutput(target, options),
                fields,
                style,
                options.flag("header").orElse(true));
    }

    private static String text(@Nullable Integer mark, String otherwise) {
        if (mark == null) {
            return otherwise;
        }
        return mark == Dialect.NONE ? "" : Character.toString(mark);
    }

    private static BitSet forced(String names, List<Field> fields) {
        var forced = new BitSet();
        if (names.equals("*")) {
            forced.set(0, fields.size());
        } else {
            ColumnList.positions("force_quote", names, fields).forEach(forced::set);
        }
        return forced;
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        writeHeader();
        int[] live = batch.rows().rows();
        var line = new StringBuilder();
        for (int i = 0; i < batch.count(); i++) {
            line.setLength(0);
            for (int column = 0; column < fields.size(); column++) {
                line.append(column == 0 ? "" : style.delimiter());
                line.append(field(
                        batch.column(column).get(live[i], fields.get(column).type()), column));
            }
            // Bare delimiters would be read as a blank row, and not as a row of NULLs.
            if (fields.size() > 1
                    && line.length() == (fields.size() - 1) * style.delimiter().length()) {
                line.insert(0, style.quote().repeat(2));
            }
            writeLine(line.toString());
        }
    }

    @Override
    protected void writeEnd() throws IOException {
        writeHeader();
    }

    private void writeHeader() throws IOException {
        if (headerIsDue) {
            headerIsDue = false;
            writeLine(fields.stream()
                    .map(field -> quotedIfNeeded(defused(field.name()), false))
                    .collect(Collectors.joining(style.delimiter())));
        }
    }

    private void writeLine(String line) throws IOException {
        out().write(line.getBytes(StandardCharsets.UTF_8));
        out().write('\n');
    }

    private String field(Scalar value, int column) {
        if (value.isNull()) {
            return style.nullString();
        }
        DataType type = value.type();
        String text = switch (type.kind()) {
            case VARCHAR, BLOB -> defused(TextForms.format(value));
            case DATE -> formatted(value, style.dates());
            case TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> formatted(value, style.timestamps());
            default -> TextForms.format(value);
        };
        return quotedIfNeeded(text, style.forced().get(column));
    }

    private static String formatted(Scalar value, @Nullable TimeFormat format) {
        return format == null ? TextForms.format(value) : format.print(value.low(), value.type());
    }

    private String defused(String text) {
        return style.escapeFormulas() ? Formulas.escape(text) : text;
    }

    private String quotedIfNeeded(String text, boolean forced) {
        String quote = style.quote();
        boolean special = hasSpecials(text, style);
        if ((special && quote.isEmpty()) || (style.escape().isEmpty() && !quote.isEmpty() && text.contains(quote))) {
            throw new SheafException(
                    ErrorKind.DATA, "Cannot write " + BadRow.show(text) + " as CSV without a quote and an escape");
        }
        // Readers take a leading space for padding, a leading # for a comment, and a leading apostrophe for a quote.
        boolean misleading = text.equals(style.nullString())
                || text.isEmpty()
                || " #'".indexOf(text.charAt(0)) >= 0
                || (style.escapeFormulas() && Formulas.needsQuotes(text));
        if (quote.isEmpty() || !(forced || special || misleading)) {
            return text;
        }
        String escape = style.escape();
        String inner = escape.equals(quote) || escape.isEmpty() ? text : text.replace(escape, escape + escape);
        return quote + inner.replace(quote, escape + quote) + quote;
    }

    private static boolean hasSpecials(String text, Style style) {
        return text.indexOf(style.delimiter().charAt(0)) >= 0
                || text.indexOf('\n') >= 0
                || text.indexOf('\r') >= 0
                || (!style.quote().isEmpty() && text.contains(style.quote()));
    }
}
