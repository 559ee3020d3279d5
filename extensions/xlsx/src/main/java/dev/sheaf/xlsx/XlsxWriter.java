package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.storage.FileOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * Writes one sheet, a batch at a time. No cell is a formula. A value that a number cell would change, such as an integer
 * of 16 digits or a date before 1900, is written as its exact text.
 */
final class XlsxWriter extends StreamOutput {
    private static final int MAX_CELL_CHARACTERS = 32_767;

    /** Excel keeps no more. */
    private static final int MAX_DIGITS = 15;

    private static final Pattern SHEET_NAME = Pattern.compile("(?!')[^\\\\/?*:\\[\\]\\p{Cntrl}]{1,31}(?<!')");
    private static final String DATE_FORMAT = "yyyy-mm-dd";
    private static final String TIME_FORMAT = "hh:mm:ss";

    private final FileOutput target;
    private final List<Field> fields;
    private final TimeZone zone = SessionZone.current();
    private final Workbook workbook;
    private final Worksheet sheet;
    private int rows;

    private XlsxWriter(FileOutput target, List<Field> fields, String sheetName, boolean header) {
        super(target, Compression.NONE);
        this.target = target;
        this.fields = fields;
        workbook = new Workbook(out(), "Sheaf", null);
        sheet = workbook.newWorksheet(sheetName);
        for (int column = 0; column < fields.size(); column++) {
            String format = formatOf(fields.get(column).type());
            if (format != null) {
                // A date that does not fit its column shows as ###.
                sheet.width(
                        column,
                        Math.max(
                                format.length() + 2,
                                Math.min(fields.get(column).name().length(), Worksheet.MAX_COL_WIDTH)));
            }
            if (header) {
                writeText(column, fields.get(column).name());
            }
        }
        rows = header ? 1 : 0;
    }

    static XlsxWriter create(FileOutput target, List<Field> fields, Map<String, String> given) {
        ReadOptions options = ReadOptions.ofWriter("XLSX", given, List.of("header", "sheet"));
        String name = options.text("sheet").orElse("Sheet1");
        if (!SHEET_NAME.matcher(name).matches()) {
            throw ReadOptions.invalid(
                    "sheet", "must have 1 to 31 characters, none of \\ / ? * : [ ], and no apostrophe at either end");
        }
        if (fields.size() > CellRange.MAX_COLUMNS) {
            throw tooLarge(target, "a sheet holds at most " + CellRange.MAX_COLUMNS + " columns");
        }
        fields.forEach(field -> requireFit(target, field.name(), "a name"));
        return new XlsxWriter(target, fields, name, options.flag("header").orElse(true));
    }

    private static @Nullable String formatOf(DataType type) {
        return switch (type.kind()) {
            case DATE -> DATE_FORMAT;
            case TIME -> TIME_FORMAT;
            case TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> DATE_FORMAT + " " + TIME_FORMAT;
            default -> null;
        };
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        if (rows + batch.count() > CellRange.MAX_ROWS) {
            throw tooLarge(target, "a sheet holds at most " + CellRange.MAX_ROWS + " rows, the header included");
        }
        for (int i = 0; i < batch.count(); i++, rows++) {
            for (int column = 0; column < fields.size(); column++) {
                write(
                        column,
                        batch.column(column)
                                .get(batch.rows().rows()[i], fields.get(column).type()));
            }
        }
        sheet.flush();
    }

    private void write(int column, Scalar value) {
        if (value.isNull()) {
            return;
        }
        Number number = numberOf(value);
        if (number != null) {
            sheet.value(rows, column, number);
            String format = formatOf(value.type());
            if (format != null) {
                sheet.style(rows, column).format(format).set();
            }
        } else if (value.type().equals(DataType.BOOLEAN)) {
            sheet.value(rows, column, value.low() != 0);
        } else {
            String text = TextForms.format(value, zone);
            requireFit(
                    target, text, "a value of the column " + fields.get(column).name());
            writeText(column, text);
        }
    }

    /** Null unless a number cell holds the value exactly. */
    private @Nullable Number numberOf(Scalar value) {
        long bits = value.type().isBytes() || value.type().isNested() ? 0 : value.low();
        return switch (value.type().kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> {
                BigDecimal exact = value.asDecimal();
                yield (exact.scale() > 0 ? exact.stripTrailingZeros() : exact).precision() <= MAX_DIGITS
                                && exact.precision() - exact.scale() <= MAX_DIGITS
                        ? exact
                        : null;
            }
            case REAL, DOUBLE -> {
                double size = Math.abs(value.asDouble());
                yield Double.isFinite(size) && (size == 0 || size >= Double.MIN_NORMAL)
                        ? TextForms.shortestDigits(value.asDouble(), value.type())
                        : null;
            }
            case TIME -> Serials.ofTime(bits);
            case DATE, TIMESTAMP -> Serials.ofTimestamp(Timeline.micros(bits, value.type()));
            case TIMESTAMP_NS ->
                bits % Timeline.NANOS_PER_MICRO == 0 ? Serials.ofTimestamp(bits / Timeline.NANOS_PER_MICRO) : null;
            // In the hour that the clocks repeat, only an offset tells the first instant from the second.
            case TIMESTAMPTZ ->
                zone.instant(zone.wallClock(bits)) == bits ? Serials.ofTimestamp(zone.wallClock(bits)) : null;
            default -> null;
        };
    }

    /** Inline, so that no table of strings grows with the rows. Only rich text keeps the spaces at its ends. */
    private void writeText(int column, String text) {
        String escaped = CellText.escape(text);
        if (escaped.strip().length() == escaped.length() && escaped.indexOf('\n') < 0) {
            sheet.inlineString(rows, column, escaped);
        } else {
            sheet.inlineString(
                    rows, column, RichText.builder().run(escaped).end().build());
        }
    }

    private static void requireFit(FileOutput target, String text, String what) {
        if (text.length() > MAX_CELL_CHARACTERS) {
            throw tooLarge(
                    target,
                    "a cell holds at most " + MAX_CELL_CHARACTERS + " characters, and " + what + " has "
                            + text.length());
        }
    }

    private static SheafException tooLarge(FileOutput target, String limit) {
        return new SheafException(ErrorKind.RESOURCE, "Cannot write " + target.location() + ": " + limit);
    }

    @Override
    protected void writeEnd() throws IOException {
        workbook.finish();
    }
}
