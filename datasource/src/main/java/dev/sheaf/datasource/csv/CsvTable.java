package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.csv.detect.CsvFile;
import dev.sheaf.datasource.csv.detect.CsvOptions;
import dev.sheaf.datasource.csv.detect.TableColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Certain versions of some CSV files, read as one table. Tables of the same versions and options are equal. */
final class CsvTable implements Table, ScanProvider {
    private final String name;
    private final List<CsvFile> files;
    private final List<TableColumn> columns;
    private final CsvOptions options;
    private final ColumnCache columnCache;
    private final List<StoredFile> versions;
    private final long rowCount;

    CsvTable(String name, List<CsvFile> files, List<TableColumn> columns, CsvOptions options, ColumnCache columnCache) {
        this.columnCache = columnCache;
        this.name = name;
        this.files = files;
        this.columns = columns;
        this.options = options;
        versions = files.stream().map(file -> file.text().file()).toList();
        rowCount = files.stream().mapToLong(CsvFile::rows).sum();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return columns.stream().map(TableColumn::field).toList();
    }

    @Override
    public double rowCount() {
        return (double) rowCount;
    }

    /** The survey does not convert values, so it cannot tell how many rows the scan will ignore. */
    @Override
    public OptionalLong exactRowCount() {
        return options.rules().ignoreErrors() ? OptionalLong.empty() : OptionalLong.of(rowCount);
    }

    @Override
    public ColumnStatistics statistics(int field) {
        TableColumn column = columns.get(field);
        double rows = (double) Math.max(1, rowCount);
        return new ColumnStatistics(
                null, null, Double.NaN, (rowCount - column.values()) / rows, 1 + column.bytes() / rows);
    }

    /** An ambiguous column fails only the queries that read it, and those before they return a row. */
    @Override
    public boolean isRemote() {
        return files.stream().anyMatch(file -> file.text().file().isReadByRequests());
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        request.readers().stream()
                .flatMapToInt(reader -> reader.fields().stream())
                .mapToObj(columns::get)
                .filter(column -> !column.field().type().equals(DataType.VARCHAR))
                .forEach(column -> column.readings().forEach((file, reading) -> {
                    if (reading.ambiguity() != null) {
                        throw files.get(file).text().error(reading.ambiguity());
                    }
                }));
        return new CsvScanExec(this, request);
    }

    CsvOptions options() {
        return options;
    }

    ColumnCache columnCache() {
        return columnCache;
    }

    List<CsvFile> files() {
        return files;
    }

    List<TableColumn> columns() {
        return columns;
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof CsvTable other && versions.equals(other.versions) && options.equals(other.options);
    }

    @Override
    public int hashCode() {
        return versions.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
