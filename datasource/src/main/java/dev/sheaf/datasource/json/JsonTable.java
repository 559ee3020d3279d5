package dev.sheaf.datasource.json;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Certain versions of some JSON files, read as one table. Tables of the same versions and options are equal. */
record JsonTable(
        String name,
        List<JsonFile> files,
        JsonColumns columns,
        JsonOptions options,
        ColumnCache columnCache,
        long rows,
        long bytes)
        implements Table, ScanProvider {
    JsonTable(String name, List<JsonFile> files, JsonColumns columns, JsonOptions options, ColumnCache columnCache) {
        this(
                name,
                files,
                columns,
                options,
                columnCache,
                splits(files).mapToLong(JsonFile.Split::rows).sum(),
                splits(files).mapToLong(split -> split.span().length()).sum());
    }

    private static Stream<JsonFile.Split> splits(List<JsonFile> files) {
        return files.stream().flatMap(file -> file.splits().stream());
    }

    @Override
    public List<Field> fields() {
        return columns.fields();
    }

    @Override
    public double rowCount() {
        return (double) rows;
    }

    /** Only a scan tells which rows {@code ignore_errors} skips, and reports them. */
    @Override
    public OptionalLong exactRowCount() {
        return options.ignoreErrors() ? OptionalLong.empty() : OptionalLong.of(rows);
    }

    @Override
    public ColumnStatistics statistics(int field) {
        double count = (double) Math.max(1, rows);
        double nulls = 1 - columns.values().get(field) / count;
        return new ColumnStatistics(null, null, Double.NaN, nulls, 1 + bytes / count / fields().size());
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new JsonScanExec(this, request);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof JsonTable other
                && versions().equals(other.versions())
                && options.equals(other.options);
    }

    @Override
    public int hashCode() {
        return Objects.hash(files.size(), files.getFirst().text().file());
    }

    private List<StoredFile> versions() {
        return files.stream().map(file -> file.text().file()).toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
