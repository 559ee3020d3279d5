package dev.sheaf.xlsx;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Gives a cell the SQL value that it stands for. Text stays text, and a number's format tells whether it is a time. */
final class CellReader {
    private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z/0_]+[!?])");
    private static final Pattern SUM =
            Pattern.compile("(?:SUM\\(|SUBTOTAL\\(\\d+,)(?:\\$?([A-Z]+)\\$?\\d+:\\$?\\1\\$?\\d+|\\w+\\[.*])\\)");

    /** Whole numbers beyond this may have been rounded to a double. */
    private static final BigDecimal EXACT_IN_DOUBLE = BigDecimal.valueOf(1L << 53);

    private final WorkbookFile workbook;
    private final boolean countsFrom1904;
    private final boolean ignoresErrors;
    private final Map<Integer, NumberFormat> formats = new HashMap<>();

    CellReader(WorkbookFile workbook, boolean countsFrom1904, boolean ignoresErrors) {
        this.workbook = workbook;
        this.countsFrom1904 = countsFrom1904;
        this.ignoresErrors = ignoresErrors;
    }

    /** Null for an empty cell, and for a formula that gives empty text so as to look like one. */
    @Nullable
    Scalar read(Cell cell) {
        return switch (cell.getValue()) {
            case BigDecimal number -> number(number, cell);
            case Boolean truth -> Scalar.ofBoolean(truth);
            case String text
            when ignoresErrors
                    && cell.getType() != CellType.STRING
                    && ERROR.matcher(text).matches() -> null;
            case String text -> Scalar.ofText(CellText.unescape(text));
            case null, default -> {
                if (cell.getFormula() != null
                        && (cell.getRawValue() == null || !workbook.hasTextResults())
                        && !ignoresErrors) {
                    throw workbook.file()
                            .error(
                                    ErrorKind.DATA,
                                    "the formula in " + cell.getAddress()
                                            + " has no stored result. Save the workbook from a spreadsheet program, or read it as NULL with ignore_errors = true",
                                    null);
                }
                yield null;
            }
        };
    }

    private Scalar number(BigDecimal number, Cell cell) {
        double nearest = number.doubleValue();
        Integer id = cell.getDataFormatId();
        NumberFormat format = id == null
                ? NumberFormat.PLAIN
                : formats.computeIfAbsent(id, _ -> NumberFormat.of(id, cell.getDataFormatString()));
        Scalar time = format == NumberFormat.PLAIN ? null : Serials.read(number, format, countsFrom1904);
        if (time != null) {
            return time;
        }
        boolean isWhole = nearest == Math.rint(nearest) && Math.abs(nearest) < 0x1p63;
        // Digits that are all written out are exact, even where a double would not be.
        if (isWhole && number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
            return Scalar.ofLong(DataType.BIGINT, number.longValue());
        }
        return isWhole && number.abs().compareTo(EXACT_IN_DOUBLE) <= 0
                ? Scalar.ofLong(DataType.BIGINT, (long) nearest)
                : Scalar.ofDouble(DataType.DOUBLE, nearest);
    }

    static boolean isSum(Cell cell) {
        return cell.getFormula() != null && SUM.matcher(cell.getFormula()).matches();
    }
}
