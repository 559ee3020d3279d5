package dev.sheaf.datasource.json;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.StructParts;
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
        StructParts parts,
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
                StructParts.none(columns.fields()),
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
        return parts.fields();
    }

    /** A value that does not fit fails its whole column, so stated structs stay whole. So do those too many for a plan. */
    @Override
    public Table withStructFields(int first) {
        if (!parts.isEmpty() || !columns.areKeys() || !columns.holdAllRows()) {
            return this;
        }
        StructParts wider = StructParts.of(columns.fields(), first);
        return wider.paths().size() > JsonShape.MAX_COLUMNS
                ? this
                : new JsonTable(name, files, columns, wider, options, columnCache, rows, bytes);
    }

    @Override
    public List<Integer> fieldsWithin(int field) {
        return parts.within(field);
    }

    /** What a field reads in a row. */
    Object source(int field) {
        List<String> path = parts.paths().get(field);
        return path == null ? columns.sources().get(field) : path;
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
        double nulls = field < columns.values().size() ? 1 - columns.values().get(field) / count : 0;
        return new ColumnStatistics(null, null, Double.NaN, nulls, 1 + bytes / count / fields().size());
    }

    @Override
    public boolean isRemote() {
        return files.stream().anyMatch(file -> file.text().file().isReadByRequests());
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new JsonScanExec(this, request);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof JsonTable other
                && versions().equals(other.versions())
                && options.equals(other.options)
                && fields().equals(other.fields());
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
