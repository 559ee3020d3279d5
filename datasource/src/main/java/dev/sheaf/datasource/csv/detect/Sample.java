package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.limit.ColumnCount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A file's first records under one dialect, up to the first that the dialect cannot read.
 *
 * @param rows without the blank ones
 * @param width the commonest width above one, or one if there is none
 */
record Sample(Dialect dialect, List<SampleRow> rows, int width) {
    private static final int MAX_ROWS = 200;

    /** {@code head} is left as it is. Unless it is {@code whole}, its last record may be cut short, and is dropped. */
    static Sample read(TextChunk head, boolean whole, Dialect dialect, List<String> nullStrings) {
        var records = new Records(head.after(0), dialect);
        long end = head.offset() + head.length();
        var rows = new ArrayList<SampleRow>();
        try {
            while (rows.size() < MAX_ROWS && records.next() && (whole || records.nextOffset() < end)) {
                SampleRow row = SampleRow.of(records, nullStrings);
                if (!row.isBlank()) {
                    rows.add(row);
                }
            }
        } catch (BadRow fault) {
            if (records.count() >= ColumnCount.MAX) {
                throw fault;
            }
            // The dialect is judged by the rows so far. If it still wins, reading the whole file reports the fault.
        }
        return new Sample(dialect, rows, commonestWidth(rows));
    }

    private static int commonestWidth(List<SampleRow> rows) {
        var counts = new LinkedHashMap<Integer, Integer>();
        rows.stream().filter(row -> row.width() > 1).forEach(row -> counts.merge(row.width(), 1, Integer::sum));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    List<SampleRow> regularRows() {
        return rows.stream().filter(row -> row.width() == width).toList();
    }

    /** Whether a blank row lies between this row and the next. */
    boolean precedesBlank(int index) {
        return index + 1 < rows.size()
                && rows.get(index + 1).offset() > rows.get(index).end();
    }

    /** How many rows agree on a width above one. A delimiter that is in neither the first row nor most is none. */
    int agreement() {
        int regular = regularRows().size();
        return width > 1 && (rows.getFirst().width() > 1 || 2 * regular >= rows.size()) ? regular : 0;
    }

    /** The share of cells that are numbers, dates and the like. A wrong delimiter cuts these into text. */
    double valueShare() {
        return rows.stream()
                .mapToDouble(row -> (double) row.count(Cell::isValue) / row.width())
                .average()
                .orElse(0);
    }
}
