package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.xlsx.SheetRows.SheetRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a pass over every row of a sheet has found.
 *
 * @param firstRow the number of the first row below the header, which like {@code lastRow} belongs to the table
 * @param keepsBlankRows whether those between them are rows of NULLs
 */
record SheetSurvey(
        WorkbookFile workbook,
        List<SheetColumn> columns,
        int firstRow,
        int lastRow,
        boolean keepsBlankRows,
        long rowCount) {
    private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand )?totals?:?\\s*");
    private static final int BYTES_PER_COLUMN = 200;

    /** {@code number} counts from 1. */
    record SheetColumn(int number, String name, CellTypes types) {}

    static SheetSurvey of(Storage storage, WorkbookFile workbook, XlsxOptions options, MemoryReservation memory) {
        try (var rows = new SheetRows(storage, workbook, options, memory)) {
            List<SheetRow> sample = Stream.generate(rows::next)
                    .takeWhile(Objects::nonNull)
                    .limit(TableStart.SAMPLE)
                    .toList();
            if (sample.isEmpty()) {
                throw workbook.file()
                        .error("the " + (options.range().equals(CellRange.ALL) ? "sheet" : "range")
                                + " is empty, so it has no columns");
            }
            TableStart start = TableStart.find(sample, options);
            SheetRow top = sample.get(start.index());
            var tally = new Tally(workbook.file(), options, top.number() - (start.hasHeader() ? 0 : 1));
            Iterator<SheetRow> rest = Stream.concat(
                            sample.stream().skip(start.index() + (start.hasHeader() ? 1L : 0)),
                            Stream.generate(rows::next)
                                    .limit(sample.size() < TableStart.SAMPLE ? 0 : Long.MAX_VALUE)
                                    .takeWhile(Objects::nonNull))
                    .iterator();
            int firstRow = tally.lastRow + 1;
            tally.addAll(rest);
            List<SheetColumn> columns =
                    columns(start.hasHeader() ? top.values() : Map.of(), tally.types, options.range());
            SchemaUnion.checkWidth(workbook.file(), columns.size());
            boolean keepsBlankRows = !Objects.requireNonNullElse(options.skipBlankRows(), columns.size() > 1);
            return new SheetSurvey(
                    workbook,
                    columns,
                    firstRow,
                    tally.lastRow,
                    keepsBlankRows,
                    keepsBlankRows ? tally.lastRow - firstRow + 1 : tally.count);
        }
    }

    /** Those that a closed range names, or else those that hold something. One without a name goes by its letters. */
    private static List<SheetColumn> columns(
            Map<Integer, Scalar> header, Map<Integer, CellTypes> types, CellRange range) {
        var numbers = new TreeSet<>(types.keySet());
        numbers.addAll(header.keySet());
        IntStream.rangeClosed(Math.max(range.firstColumn(), 1), range.lastColumn())
                .forEach(numbers::add);
        var taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        var columns = new ArrayList<SheetColumn>();
        for (int number : numbers) {
            Scalar cell = header.get(number);
            String written = cell == null ? "" : TextForms.format(cell).strip();
            String wanted = written.isEmpty() ? CellRange.letters(number) : written;
            String name = wanted;
            for (int suffix = 1; !taken.add(name); suffix++) {
                name = wanted + "_" + suffix;
            }
            columns.add(new SheetColumn(number, name, types.getOrDefault(number, CellTypes.NONE)));
        }
        return List.copyOf(columns);
    }

    long byteSize() {
        return columns.stream()
                .mapToLong(column -> BYTES_PER_COLUMN + 2L * column.name().length())
                .sum();
    }

    /** Counts the rows of data, and their types. */
    private static final class Tally {
        private final StoredFile file;
        private final XlsxOptions options;
        private final Map<Integer, CellTypes> types = new HashMap<>();
        private int lastRow;
        private long count;
        private boolean hasSums;

        Tally(StoredFile file, XlsxOptions options, int rowAbove) {
            this.file = file;
            this.options = options;
            lastRow = rowAbove;
        }

        void addAll(Iterator<SheetRow> rows) {
            while (rows.hasNext()) {
                SheetRow row = rows.next();
                if ((options.stopAtEmpty() && row.number() > lastRow + 1) || (!rows.hasNext() && dropsAsTotal(row))) {
                    return;
                }
                row.values()
                        .forEach((column, value) -> types.put(
                                column,
                                types.getOrDefault(column, CellTypes.NONE).with(value)));
                hasSums |= row.hasSum();
                lastRow = row.number();
                count++;
            }
        }

        /** A last row of totals would double every sum, and dropping a true row would be as wrong. */
        private boolean dropsAsTotal(SheetRow row) {
            boolean isLabelled =
                    TOTAL.matcher(TextForms.format(row.values().firstEntry().getValue()))
                                    .matches()
                            && row.values().values().stream()
                                    .anyMatch(value -> value.type().isNumeric());
            if (count == 0 || !(isLabelled || (row.hasSum() && !hasSums))) {
                return false;
            }
            Boolean keeps = options.keepTotals();
            if (keeps == null && options.range().lastRow() == 0) {
                throw file.error(
                        ErrorKind.DATA,
                        "its last row, " + row.number()
                                + ", looks like a row of totals. Give totals_row = 'drop' or 'keep'",
                        null);
            }
            return Boolean.FALSE.equals(keeps);
        }
    }
}
