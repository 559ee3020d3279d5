package dev.sheaf.datasource.series;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.List;

/** A {@link Series} as a table of one column. */
record SeriesTable(Field column, Series series) implements Table, ScanProvider {
    @Override
    public String name() {
        return column.name();
    }

    @Override
    public List<Field> fields() {
        return List.of(column);
    }

    @Override
    public double rowCount() {
        return series.count().doubleValue();
    }

    @Override
    public ColumnStatistics statistics(int field) {
        if (series.count().signum() == 0) {
            return ColumnStatistics.UNKNOWN;
        }
        long first = series.get(0);
        long last = series.get(series.count().longValue() - 1);
        return new ColumnStatistics(
                Scalar.ofLong(column.type(), Math.min(first, last)),
                Scalar.ofLong(column.type(), Math.max(first, last)),
                rowCount(),
                0,
                Long.BYTES);
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new SeriesScanExec(this, request);
    }
}
