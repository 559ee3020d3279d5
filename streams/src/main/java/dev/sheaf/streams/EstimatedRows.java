package dev.sheaf.streams;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

    /** A {@link Deletion} puts real rows in the place of these. */
    @Override
    public Optional<Table> withRowIds() {
        List<Field> all = Stream.concat(fields().stream(), Stream.of(new Field("row id", DataType.BIGINT)))
                .toList();
        return Optional.of(unknown(new Layout(name(), all, layout.timeField())));
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return columns.get(field);
    }
}
