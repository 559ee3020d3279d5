package dev.sheaf.xlsx;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a sheet that hold something within a range, as SQL values. For one thread. */
final class SheetRows implements AutoCloseable {
    private final StoredFile file;
    private final XlsxOptions options;
    private final ReadableWorkbook workbook;
    private final CellReader cells;
    private final Iterator<Row> rows;
    private int number;

    /**
     * @param number as the sheet shows it
     * @param values by the number of their column, from 1, without the empty cells
     * @param hasSum whether a cell's formula is the sum of a column
     */
    record SheetRow(int number, NavigableMap<Integer, Scalar> values, boolean hasSum) {}

    SheetRows(Storage storage, WorkbookFile source, XlsxOptions options, MemoryReservation memory) {
        this.file = source.file();
        this.options = options;
        workbook = guarded(file, () -> source.open(storage, memory));
        cells = new CellReader(source, workbook.isDate1904(), options.ignoreErrors());
        Sheet sheet = sheet();
        rows = guarded(file, () -> sheet.openStream().iterator());
    }

    private Sheet sheet() {
        String wanted = options.sheet();
        return workbook.getSheets()
                .filter(sheet -> wanted == null
                        ? sheet.getVisibility() == SheetVisibility.VISIBLE
                        : wanted.equalsIgnoreCase(sheet.getName()))
                .findFirst()
                .orElseThrow(() -> file.error(
                        ErrorKind.NAME,
                        "it has no " + (wanted == null ? "visible sheet" : "sheet '" + wanted + "'")
                                + ". Its sheets are "
                                + workbook.getSheets()
                                        .map(sheet -> "'" + sheet.getName() + "'")
                                        .collect(Collectors.joining(", ")),
                        null));
    }

    /** Null after the last. */
    @Nullable
    SheetRow next() {
        return guarded(file, () -> Optional.ofNullable(read())).orElse(null);
    }

    private @Nullable SheetRow read() {
        CellRange range = options.range();
        while (rows.hasNext()) {
            Checkpoint.tick();
            Row row = rows.next();
            // A row need not state its number, and the library then counts from 0.
            number = Math.max(row.getRowNum(), number + 1);
            if (number > CellRange.MAX_ROWS || row.getCellCount() > CellRange.MAX_COLUMNS) {
                throw beyondLimits(file);
            }
            if (range.endsBefore(number)) {
                return null;
            }
            SheetRow taken = number < range.firstRow() ? null : take(row);
            if (taken != null && !taken.values().isEmpty()) {
                return taken;
            }
        }
        return null;
    }

    private SheetRow take(Row row) {
        var values = new TreeMap<Integer, Scalar>();
        boolean hasSum = false;
        for (Cell cell : row) {
            Scalar value =
                    cell != null && options.range().hasColumn(cell.getColumnIndex() + 1) ? cells.read(cell) : null;
            if (value != null) {
                values.put(cell.getColumnIndex() + 1, value);
                hasSum |= CellReader.isSum(cell);
            }
        }
        return new SheetRow(number, values, hasSum);
    }

    static SheafException beyondLimits(StoredFile file) {
        return file.error(
                ErrorKind.RESOURCE,
                "a cell lies beyond the limits of a sheet, which are " + CellRange.MAX_ROWS + " rows and "
                        + CellRange.MAX_COLUMNS + " columns",
                null);
    }

    private interface Step<T> {
        T take() throws IOException;
    }

    /** The library reports damage by whichever exception it leads to. */
    private static <T> T guarded(StoredFile file, Step<T> step) {
        try {
            return step.take();
        } catch (IOException
                | ExcelReaderException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | NullPointerException e) {
            throw WorkbookFile.damaged(file, e);
        }
    }

    @Override
    public void close() {
        try {
            workbook.close();
        } catch (IOException e) {
            throw WorkbookFile.damaged(file, e);
        }
    }
}
