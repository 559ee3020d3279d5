package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.csv.detect.Parts;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.BestRows;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of files in any format, with columns that are constant in each file. Those follow the stored columns, whose
 * numbers therefore stay. One that has a stored column's name takes its place, as in Spark.
 */
final class PartitionedTable implements Table, ScanProvider {
    private final Table stored;
    private final ScanProvider scans;
    private final List<Field> fields;
    private final FileZones zones;

    private PartitionedTable(Table stored, List<Field> fields, FileZones zones) {
        this.stored = stored;
        scans = (ScanProvider) stored;
        this.fields = List.copyOf(fields);
        this.zones = zones;
    }

    static PartitionedTable of(Table stored, List<StoredFile> files, List<PathColumn> columns) {
        var all = new ArrayList<>(stored.fields());
        var byField = new LinkedHashMap<Integer, PathColumn>();
        for (PathColumn column : columns) {
            int field = 0;
            while (field < all.size()
                    && !all.get(field).name().equalsIgnoreCase(column.field().name())) {
                field++;
            }
            if (field < all.size()) {
                all.set(field, column.field());
            } else {
                all.add(column.field());
            }
            byField.put(field, column);
        }
        return new PartitionedTable(stored, all, new FileZones(files, byField));
    }

    @Override
    public String name() {
        return stored.name();
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Table withStructFields(int first) {
        Table wider = stored.withStructFields(first);
        Stream<Field> added = wider.fields().stream().skip(fields.size());
        return new PartitionedTable(wider, Stream.concat(fields.stream(), added).toList(), zones);
    }

    @Override
    public List<Integer> fieldsWithin(int field) {
        return zones.columns().containsKey(field) ? List.of() : stored.fieldsWithin(field);
    }

    @Override
    public double rowCount() {
        return stored.rowCount();
    }

    @Override
    public boolean skipsPages() {
        return stored.skipsPages();
    }

    @Override
    public boolean isRemote() {
        return stored.isRemote();
    }

    @Override
    public OptionalLong metadataBytes() {
        return stored.metadataBytes();
    }

    @Override
    public OptionalLong exactRowCount() {
        return stored.exactRowCount();
    }

    @Override
    public ColumnStatistics statistics(int field) {
        PathColumn column = zones.columns().get(field);
        return column == null ? stored.statistics(field) : ColumnStatistics.of(column.values());
    }

    /** A path's value need not occur in any row, since its file may be empty. */
    @Override
    public ExactSummary exactSummary(int field) {
        return zones.columns().containsKey(field) ? ExactSummary.UNKNOWN : stored.exactSummary(field);
    }

    @Override
    public Pushdown pushdown(FilterTarget target) {
        if (target.terms().stream().noneMatch(zones::readsPath)) {
            return scans.pushdown(target);
        }
        boolean canPrune = target.terms().stream().allMatch(ExprBounds::canJudge);
        return canPrune ? Pushdown.INEXACT : ScanProvider.super.pushdown(target);
    }

    @Override
    public Parts partsLeftByPruning(List<BoundExpr> filters) {
        return new Parts(zones.count(), zones.leftBy(filters));
    }

    /** Files are not visited in the order of their paths' values. Those that the paths leave are taken to be typical. */
    @Override
    public double shareReadFor(BestRows wanted) {
        List<BoundExpr> undecided = wanted.filters().stream()
                .filter(filter -> !filter.inputs().stream().allMatch(zones.columns()::containsKey))
                .toList();
        if (Stream.of(List.of(wanted.term()), undecided, wanted.conditions())
                .flatMap(List::stream)
                .anyMatch(zones::readsPath)) {
            return 1;
        }
        Parts left = partsLeftByPruning(wanted.filters());
        double share = scans.shareReadFor(wanted.withFilters(undecided));
        return share < left.shareOf(left.left()) ? share / left.shareOf(left.left()) : 1;
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        List<ScanReader> readers =
                request.readers().stream().map(this::storedShare).toList();
        return new PartitionedScanExec(scans.scan(new ScanRequest(readers, request.pruning())), zones, request);
    }

    /** A filter that reads a path becomes TRUE, so that the others keep their positions. */
    private ScanReader storedShare(ScanReader reader) {
        return new ScanReader(
                reader.fields().stream()
                        .filter(field -> !zones.columns().containsKey(field))
                        .<BoundExpr>mapToObj(field -> new BoundExpr.Input(
                                field,
                                fields.get(field).name(),
                                fields.get(field).type()))
                        .toList(),
                reader.filters().stream()
                        .map(filter -> zones.readsPath(filter) ? new BoundExpr.Constant(Scalar.TRUE) : filter)
                        .toList(),
                reader.dynamicFilters().stream()
                        .filter(target -> target.terms().stream().noneMatch(zones::readsPath))
                        .toList(),
                reader.limit());
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof PartitionedTable other && stored.equals(other.stored) && zones.equals(other.zones);
    }

    @Override
    public int hashCode() {
        return stored.hashCode();
    }

    @Override
    public String toString() {
        return name();
    }
}
