package dev.sheaf.slt;

import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.RowCursor;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rows as a sqllogictest file spells them. Expected rows come from other engines, which pick their own scales. */
record TextRows(List<String[]> rows) {
    private static final Pattern WHOLE = Pattern.compile("-?\\d+");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final double ABSOLUTE_TOLERANCE = 1e-6;
    private static final double RELATIVE_TOLERANCE = 1e-13;

    /** Numbers by value and first, so that the order does not depend on a number's scale. */
    private static final Comparator<String> CELL_ORDER = Comparator.comparing(
                    (String cell) -> isNumber(cell) ? new BigDecimal(cell) : null,
                    Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(cell -> isNumber(cell) ? "" : cell);

    static TextRows parse(List<String> lines) {
        return new TextRows(lines.stream().map(line -> line.split("\t", -1)).toList());
    }

    static TextRows read(QueryOutput output) {
        var rows = new ArrayList<String[]>();
        var cursor = new RowCursor(output);
        while (cursor.advance()) {
            BatchRow row = cursor.current();
            rows.add(IntStream.range(0, row.fields().size())
                    .mapToObj(i -> cell(row.get(i)))
                    .toArray(String[]::new));
        }
        return new TextRows(rows);
    }

    private static String cell(Scalar value) {
        String text = switch (value.toObject()) {
            case null -> "NULL";
            case BigDecimal decimal -> decimal.toPlainString();
            case OffsetDateTime moment -> moment.toLocalDateTime().toString();
            case byte[] bytes -> "0x" + HexFormat.of().formatHex(bytes);
            case Interval _ -> JavaValues.require(value, String.class);
            case Object other -> other.toString();
        };
        return text.isEmpty()
                ? "(empty)"
                : text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r");
    }

    TextRows sorted() {
        return new TextRows(rows.stream()
                .sorted((left, right) -> Arrays.compare(left, right, CELL_ORDER))
                .toList());
    }

    Optional<String> differenceFrom(TextRows expected) {
        for (int i = 0; i < Math.max(rows.size(), expected.rows.size()); i++) {
            if (i >= rows.size() || i >= expected.rows.size() || !matches(rows.get(i), expected.rows.get(i))) {
                return Optional.of("row " + (i + 1) + " is " + describe(i) + ", expected " + expected.describe(i));
            }
        }
        return Optional.empty();
    }

    private String describe(int row) {
        return row < rows.size() ? Arrays.toString(rows.get(row)) : "absent";
    }

    private static boolean matches(String[] actual, String[] expected) {
        return actual.length == expected.length
                && IntStream.range(0, actual.length).allMatch(i -> matches(actual[i], expected[i]));
    }

    private static boolean matches(String actual, String expected) {
        boolean bothWhole =
                WHOLE.matcher(actual).matches() && WHOLE.matcher(expected).matches();
        if (bothWhole || !isNumber(actual) || !isNumber(expected)) {
            return actual.equals(expected);
        }
        double target = Double.parseDouble(expected);
        double tolerance = Math.max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * Math.abs(target));
        return Math.abs(Double.parseDouble(actual) - target) <= tolerance;
    }

    private static boolean isNumber(String cell) {
        return NUMBER.matcher(cell).matches();
    }
}
