package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.text.CsvMarks;
import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.csv.value.CellKind;
import dev.sheaf.datasource.format.ColumnList;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.scalar.time.TimeFormat;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.storage.FileOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes UTF-8 CSV with LF line ends. Values are spelled as CAST spells them, and quoted only where they must be, or
 * where they would mislead the reader's detection.
 */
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

    /** Readers take these for padding, a comment, a quote and a byte order mark. */
    private static final String MISLEADING_STARTS = " #'\uFEFF";

    private static final Pattern ANY_DELIMITER = Pattern.compile("[,;|\t]");

    private final List<Field> fields;
    private final CsvStyle style;
    private final Columns columns;
    private final String blankRow;
    private final TimeZone zone = SessionZone.current();

    /** Whether the header has delimiters, by which a reader can tell those of the file from those in its values. */
    private final boolean showsDelimiter;

    private boolean headerIsDue;

    private record Columns(
            BitSet forced,
            @Nullable TimeFormat dates,
            @Nullable TimeFormat timestamps) {}

    private CsvWriter(
            FileOutput target,
            Compression compression,
            List<Field> fields,
            CsvStyle style,
            Columns columns,
            boolean header) {
        super(target, compression);
        this.fields = fields;
        this.style = style;
        this.columns = columns;
        this.blankRow = style.delimiter().repeat(Math.max(0, fields.size() - 1));
        this.showsDelimiter = header && fields.size() > 1;
        this.headerIsDue = header;
    }

    static CsvWriter create(FileOutput target, List<Field> fields, Map<String, String> given) {
        ReadOptions options = ReadOptions.ofWriter("CSV", given, OPTIONS);
        CsvMarks marks = CsvMarks.parse(options);
        boolean tabs = Compression.withoutSuffix(target.location())
                .toLowerCase(Locale.ROOT)
                .endsWith(".tsv");
        String quote = text(marks.quote(), "\"");
        var style = new CsvStyle(
                Objects.requireNonNullElse(marks.delimiter(), tabs ? "\t" : ","),
                quote,
                text(marks.escape(), quote),
                options.text("null", "nullstr").orElse(""),
                options.flag("escape_formulas").orElse(false));
        if (style.hasSpecials(style.nullString())) {
            throw ReadOptions.invalid("null", "cannot contain the delimiter, the quote or a line break");
        }
        var columns = new Columns(
                forced(options.text("force_quote").orElse(""), fields),
                options.text("dateformat").map(TimeFormat::forPrinting).orElse(null),
                options.text("timestampformat").map(TimeFormat::forPrinting).orElse(null));
        boolean header = options.flag("header").orElse(true);
        return new CsvWriter(target, Compression.ofOutput(target, options), fields, style, columns, header);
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
                Scalar value =
                        batch.column(column).get(live[i], fields.get(column).type());
                line.append(field(value, column));
            }
            writeLine(neverBlank(line.toString()));
        }
    }

    /**
     * Bare delimiters would be read as a blank row, so a row of NULLs starts with quotes. The row that would be spelled
     * the same, an empty string and then NULLs, has a space after them.
     */
    private String neverBlank(String line) {
        String quotes = style.quote().repeat(2);
        if (blankRow.isEmpty() || line.length() > quotes.length() + blankRow.length()) {
            return line;
        }
        if (line.equals(blankRow)) {
            return quotes + blankRow;
        }
        return line.equals(quotes + blankRow) && !blankRow.startsWith(" ") ? quotes + " " + blankRow : line;
    }

    @Override
    protected void writeEnd() throws IOException {
        writeHeader();
    }

    private void writeHeader() throws IOException {
        if (headerIsDue) {
            headerIsDue = false;
            writeLine(fields.stream()
                    .map(field -> style.defused(field.name()))
                    .map(name -> style.field(name, misleadsAsName(name)))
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
            case VARCHAR, JSON, BLOB -> style.defused(TextForms.format(value));
            case DATE -> formatted(value, columns.dates());
            case TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> formatted(value, columns.timestamps());
            default -> TextForms.format(value, zone);
        };
        return style.field(text, columns.forced().get(column) || misleadsAsValue(text));
    }

    private String formatted(Scalar value, @Nullable TimeFormat format) {
        return format == null ? TextForms.format(value, zone) : format.print(value.low(), value.type(), zone);
    }

    private static boolean misleadsAsName(String name) {
        return startsMisleadingly(name) || ANY_DELIMITER.matcher(name).find() || CellKind.of(name) != CellKind.TEXT;
    }

    private boolean misleadsAsValue(String text) {
        return startsMisleadingly(text)
                || (!showsDelimiter && ANY_DELIMITER.matcher(text).find())
                || CellKind.announcesTotals(text);
    }

    private static boolean startsMisleadingly(String text) {
        return !text.isEmpty() && MISLEADING_STARTS.indexOf(text.charAt(0)) >= 0;
    }
}
