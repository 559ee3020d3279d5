package dev.sheaf.xlsx;

import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.xlsx.SheetRows.SheetRow;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a sheet's table starts, and whether with a header.
 *
 * <p>Rows above the table are a title only if a header follows that is wider than each, and each is a lone cell or is
 * set off by a blank row. So a title is passed over, and a row of data with many empty cells is not.
 *
 * @param index among the rows that hold something
 */
record TableStart(int index, boolean hasHeader) {
    /** How many rows it takes to decide. */
    static final int SAMPLE = 100;

    private static final int FIRST_YEAR = 1900;
    private static final int LAST_YEAR = 2100;

    /** {@code rows} are not none. */
    static TableStart find(List<SheetRow> rows, XlsxOptions options) {
        Boolean stated = options.header();
        int index = options.range().firstRow() != 0 || Boolean.FALSE.equals(stated) ? 0 : belowTitle(rows);
        return new TableStart(index, stated != null ? stated : isHeader(rows, index));
    }

    private static int belowTitle(List<SheetRow> rows) {
        int width = rows.stream().mapToInt(row -> row.values().size()).max().orElseThrow();
        int widestAbove = 0;
        boolean areSetOff = true;
        for (int i = 0; i < rows.size(); i++) {
            int count = rows.get(i).values().size();
            boolean followsGap = i > 0 && rows.get(i).number() > rows.get(i - 1).number() + 1;
            areSetOff |= followsGap;
            if (areSetOff
                    && count > 1
                    && count > widestAbove
                    && 2 * count > width
                    && isHeader(rows, i)
                    && !isCaption(rows, i, width)) {
                return i;
            }
            if (width == 1
                    && i == 1
                    && followsGap
                    && isHeader(rows, 0)
                    && isHeader(rows, 1)
                    && rows.size() > 2
                    && rows.stream().skip(2).noneMatch(TableStart::hasText)) {
                return i;
            }
            widestAbove = Math.max(widestAbove, count);
            areSetOff &= count == 1;
        }
        return 0;
    }

    /** A line such as "Region: North", whose block ends before any row is as wide as the table. */
    private static boolean isCaption(List<SheetRow> rows, int index, int width) {
        int next = index;
        while (rows.get(next).values().size() < width) {
            if (++next == rows.size()) {
                return false;
            }
            if (rows.get(next).number() > rows.get(next - 1).number() + 1) {
                return rows.get(next).values().size() > rows.get(index).values().size() && isHeader(rows, next);
            }
        }
        return false;
    }

    /** All text, or else text beside consecutive years, or beside values of other types than those below them. */
    private static boolean isHeader(List<SheetRow> rows, int index) {
        NavigableMap<Integer, Scalar> values = rows.get(index).values();
        List<Integer> others = values.keySet().stream()
                .filter(column -> !isText(values.get(column)))
                .toList();
        if (others.isEmpty()) {
            return true;
        }
        if (index + 1 == rows.size() || others.size() == values.size()) {
            return false;
        }
        NavigableMap<Integer, Scalar> below = rows.get(index + 1).values();
        return (areYears(others.stream().map(values::get).toList())
                        && !areYears(others.stream().map(below::get).toList()))
                || others.stream()
                        .allMatch(column -> Timeline.isPoint(Objects.requireNonNull(values.get(column))
                                        .type())
                                && Stream.ofNullable(below.get(column))
                                        .anyMatch(number -> number.type().isNumeric()));
    }

    private static boolean areYears(List<@Nullable Scalar> values) {
        long[] years = values.stream()
                .mapToLong(value -> value != null && value.type().equals(DataType.BIGINT) ? value.low() : 0)
                .toArray();
        return years.length > 1
                && years[0] >= FIRST_YEAR
                && years[0] <= LAST_YEAR
                && IntStream.range(1, years.length).allMatch(i -> Math.abs(years[i] - years[i - 1]) == 1);
    }

    private static boolean hasText(SheetRow row) {
        return row.values().values().stream().anyMatch(TableStart::isText);
    }

    private static boolean isText(@Nullable Scalar value) {
        return value != null && value.type().equals(DataType.VARCHAR);
    }
}
