package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.parquet.ParquetTable;
import dev.sheaf.datasource.prune.BestFirstEstimate;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import dev.sheaf.physical.scan.BestRows;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.MetadataSize;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table whose Parquet files a log lists. It is cheap to make, and equal to any other of that version.
 *
 * <p>What is read narrows in steps: the log's bounds rule out groups of files, and then files. Only the footers and the
 * deleted rows of the rest are read, and those files are then an ordinary {@link ParquetTable}.
 */
public final class ListedTable implements Table, ScanProvider {
    /** A row id is the file's number, in the order of the table's groups, above so many bits of position. */
    public static final int POSITION_BITS = 40;

    /** A guess, for files that the log does not count. */
    private static final double ROWS_PER_FILE = 100_000;

    /** About what a log's entry for a file holds on the heap for each column. */
    private static final long BOUNDS_BYTES = 450;

    private final ListedVersion version;
    private final ListedColumns columns;
    private final @Nullable TableHistory history;
    private final @Nullable ListedEstimates estimates;

    ListedTable(
            ListedVersion version,
            ListedColumns columns,
            @Nullable TableHistory history,
            @Nullable ListedEstimates estimates) {
        this.version = version;
        this.columns = columns;
        this.history = history;
        this.estimates = estimates;
    }

    public static int fileOf(long rowId) {
        return (int) (rowId >>> POSITION_BITS);
    }

    public static int positionOf(long rowId) {
        return Math.toIntExact(rowId & ((1L << POSITION_BITS) - 1));
    }

    static long firstRowId(int file) {
        return (long) file << POSITION_BITS;
    }

    @Override
    public String name() {
        return version.name();
    }

    @Override
    public List<Field> fields() {
        return columns.fields();
    }

    public ListedTable withHistory(TableHistory versions) {
        return new ListedTable(version, columns, versions, estimates);
    }

    @Override
    public Optional<TableHistory> history() {
        return Optional.ofNullable(history);
    }

    /** See {@link #POSITION_BITS}. */
    @Override
    public Optional<Table> withRowIds() {
        List<ListedField> all = Stream.concat(columns.columns().stream(), Stream.of(ListedField.ROW_ID))
                .toList();
        return Optional.of(new ListedTable(version, ListedColumns.of(all, ListedColumns.WHOLE), history, null));
    }

    @Override
    public Table withStructFields(int first) {
        return columns.firstPart() == ListedColumns.WHOLE
                ? new ListedTable(version, ListedColumns.of(columns.columns(), first), history, null)
                : this;
    }

    @Override
    public List<Integer> fieldsWithin(int field) {
        return columns.within(field);
    }

    @Override
    public Table focusedOn(Supplier<List<BoundExpr>> filters) {
        return new ListedTable(version, columns, history, new ListedEstimates(version, columns, filters.get()));
    }

    @Override
    public double rowCount() {
        long listed = version.files().rowCount();
        double unseen =
                listed == ListedRows.UNCOUNTED ? ROWS_PER_FILE * version.files().count() : (double) listed;
        return estimates == null ? unseen : estimates.rowCount().orElse(unseen);
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return estimates == null ? ColumnStatistics.UNKNOWN : estimates.statistics(field);
    }

    @Override
    public boolean skipsPages() {
        return true;
    }

    @Override
    public boolean isRemote() {
        return estimates != null && estimates.isRemote();
    }

    @Override
    public OptionalLong metadataBytes() {
        long perFile =
                MetadataSize.FILE_BYTES + BOUNDS_BYTES * columns.columns().size();
        return OptionalLong.of(perFile * (version.files().count() + 1));
    }

    @Override
    public OptionalLong exactRowCount() {
        long listed = version.files().rowCount();
        if (listed == ListedRows.UNCOUNTED) {
            return whole().exactRowCount();
        }
        return OptionalLong.of(listed
                - version.files().all().stream()
                        .mapToLong(entry -> entry.file().deletedRows().cardinality())
                        .sum());
    }

    /** A log's bounds need not be values, so this goes by the footers, which a scan would read too. */
    @Override
    public ExactSummary exactSummary(int field) {
        return whole().exactSummary(field);
    }

    private ParquetTable whole() {
        return seenWhole().orElseGet(() -> version.open(version.files().all(), columns));
    }

    private Optional<ParquetTable> seenWhole() {
        return estimates == null ? Optional.empty() : estimates.whole();
    }

    @Override
    public Pushdown pushdown(FilterTarget target) {
        boolean canPrune = target.terms().stream().allMatch(ExprBounds::canJudge);
        return canPrune ? Pushdown.INEXACT : ScanProvider.super.pushdown(target);
    }

    /** The parts are row groups if all footers are at hand, and otherwise files. */
    @Override
    public Parts partsLeftByPruning(List<BoundExpr> filters) {
        return seenWhole().map(table -> table.partsLeftByPruning(filters)).orElseGet(() -> {
            var left = new BitSet();
            version.files().choose(List.of(filters), columns).left().forEach(entry -> left.set(entry.number()));
            return new Parts(version.files().count(), left);
        });
    }

    @Override
    public double shareReadFor(BestRows wanted) {
        return seenWhole().map(table -> table.shareReadFor(wanted)).orElseGet(() -> {
            List<FileIndex.Entry> left =
                    version.files().choose(List.of(wanted.filters()), columns).left();
            double rows = rowCount() * left.size() / Math.max(version.files().count(), 1);
            return BestFirstEstimate.shareRead(wanted, FileIndex.zones(left, columns), rows);
        });
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        // A join's filter may spare footers that have not been read yet.
        boolean awaitsJoins = seenWhole().isEmpty()
                && request.readers().stream()
                        .anyMatch(reader -> !reader.dynamicFilters().isEmpty());
        return new ListedScanExec(version, columns, request, isRemote() && !awaitsJoins);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof ListedTable other
                && version.key().equals(other.version.key())
                && columns.columns().equals(other.columns.columns())
                && fields().equals(other.fields());
    }

    @Override
    public int hashCode() {
        return version.key().hashCode();
    }

    @Override
    public String toString() {
        return name();
    }
}
