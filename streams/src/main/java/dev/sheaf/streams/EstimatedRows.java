package dev.sheaf.streams;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import java.util.Collections;
import java.util.List;

/** Rows of a stream that are not there to be scanned: those that a summary is defined over, or that a run expects. */
record EstimatedRows(Layout layout, double rowCount, List<ColumnStatistics> columns) implements Table {
    static EstimatedRows unknown(Layout layout) {
        return new EstimatedRows(layout, 1, Collections.nCopies(layout.fields().size(), ColumnStatistics.UNKNOWN));
    }

    @Override
    public String name() {
        return layout.name();
    }

    @Override
    public List<Field> fields() {
        return layout.fields();
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return columns.get(field);
    }
}
