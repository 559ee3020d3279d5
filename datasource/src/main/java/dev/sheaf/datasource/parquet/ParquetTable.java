package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.StructParts;
import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.StructFields;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.parquet.prune.FieldBounds;
import dev.sheaf.datasource.parquet.prune.RowGroups;
import dev.sheaf.datasource.prune.PrunedScans;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Certain versions of some Parquet files, read as one table. Tables of the same versions are equal. */
public final class ParquetTable implements Table, PrunedScans {
    private final String name;
    private final TableLayout layout;
    private final StructParts parts;
    private final Shared shared;
    private final List<StoredFile> versions;
    private final @Nullable StoredFile remoteFile;
    private final int hash;
    private final long rowCount;
    private final RowGroups rowGroups;
    private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();
    private final Map<Integer, ParquetTable> withStructFields = new ConcurrentHashMap<>();

    /** What the tables of one format share. */
    record Shared(
            Storage storage,
            BufferPool buffers,
            ColumnCache columns,
            SizedCache<RowGroups.Key, FieldBounds> bounds,
            SizedCache<ByteRange, byte[]> indexes) {}

    ParquetTable(String name, TableLayout layout, Shared shared) {
        this(name, new StructFields(layout, StructParts.none(layout.fields())), shared);
    }

    private ParquetTable(String name, StructFields fields, Shared shared) {
        this.name = name;
        this.layout = fields.layout();
        this.parts = fields.parts();
        this.shared = shared;
        versions = footers().map(Footer::file).toList();
        remoteFile =
                versions.stream().filter(StoredFile::isReadByRequests).findAny().orElse(null);
        hash = versions.hashCode();
        rowGroups = new RowGroups(layout, shared.bounds());
        rowCount = layout.files().stream()
                .mapToLong(file -> file.footer().rowCount() - file.deleted().count())
                .sum();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return layout.fields();
    }

    @Override
    public ParquetTable withStructFields(int first) {
        return parts.isEmpty()
                ? withStructFields.computeIfAbsent(
                        first, _ -> new ParquetTable(name, StructFields.of(layout, first), shared))
                : this;
    }

    @Override
    public List<Integer> fieldsWithin(int field) {
        return parts.within(field);
    }

    @Override
    public double rowCount() {
        return (double) rowCount;
    }

    @Override
    public boolean skipsPages() {
        return true;
    }

    @Override
    public boolean isRemote() {
        return remoteFile != null;
    }

    @Override
    public OptionalLong metadataBytes() {
        return OptionalLong.of(footers().mapToLong(Footer::ownBytes).sum());
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of(rowCount);
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return statistics.computeIfAbsent(field, _ -> FooterEstimates.of(this, field));
    }

    @Override
    public ExactSummary exactSummary(int field) {
        return rowGroups.summary(field);
    }

    @Override
    public Zones zones() {
        return rowGroups();
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        BitSet fields = request.fields();
        // Asking for a column that cannot be read fails, and should do so before any row is returned.
        layout.files().forEach(file -> fields.stream().forEach(file::stored));
        return new ParquetScanExec(this, request);
    }

    /** A new view, for one scan or one question. */
    RowGroups rowGroups() {
        return rowGroups.view();
    }

    TableLayout layout() {
        return layout;
    }

    Storage storage() {
        return shared.storage();
    }

    ColumnCache columnCache() {
        return shared.columns();
    }

    /** The bloom filters and page indexes of remote files. */
    SizedCache<ByteRange, byte[]> indexes() {
        return shared.indexes();
    }

    /** One of its files that are read by requests, if it has any. */
    @Nullable
    StoredFile remoteFile() {
        return remoteFile;
    }

    BufferPool buffers() {
        return shared.buffers();
    }

    List<StoredFile> versions() {
        return versions;
    }

    private Stream<Footer> footers() {
        return layout.files().stream().map(TableFile::footer);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof ParquetTable other
                && hash == other.hash
                && layout.refusesClashes() == other.layout.refusesClashes()
                && versions.equals(other.versions)
                && fields().equals(other.fields());
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }
}
