package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.DurableTable;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.iceberg.commit.FileChanges.Deletion;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.iceberg.read.IcebergTypes;
import dev.sheaf.iceberg.write.DeleteWriter;
import dev.sheaf.iceberg.write.NewFiles;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One version of an Iceberg table in a catalog: a committed one, or that with the changes of a transaction. Those touch
 * no manifest until they are {@linkplain #prepareCommit committed}. Metadata is read when it is first needed, so a table that
 * is damaged does not keep the others from being used.
 */
public final class StoredTable implements DurableTable {
    private final Warehouse warehouse;
    private final QualifiedName name;
    private final Lazy<State> state;
    private final FileChanges changes;
    private final StoredEdit.@Nullable Tail tail;
    private final Lazy<ListedTable> rows = new Lazy<>(this::readRows);
    private final Lazy<KeyedFiles> dataFiles = new Lazy<>(() -> new KeyedFiles(this));

    /**
     * @param committed null for a new table
     * @param metadata the same, with any change of definition
     */
    private record State(
            @Nullable TableMetadata committed,
            TableMetadata metadata,
            TableDefinition definition,
            Optional<TableRole> role) {
        State(@Nullable TableMetadata committed, TableMetadata metadata) {
            this(committed, metadata, StoredDefinitions.read(metadata), RoleProperty.read(metadata.properties()));
        }
    }

    private StoredTable(
            Warehouse warehouse,
            QualifiedName name,
            Lazy<State> state,
            FileChanges changes,
            StoredEdit.@Nullable Tail tail) {
        this.warehouse = warehouse;
        this.name = name;
        this.state = state;
        this.changes = changes;
        this.tail = tail;
        warehouse.drafts().hold(changes.locations());
    }

    /** A table that a catalog has. */
    public static StoredTable committed(Warehouse warehouse, QualifiedName name, Supplier<TableMetadata> loader) {
        Supplier<State> load = () -> {
            TableMetadata metadata = loader.get();
            return new State(metadata, metadata);
        };
        return new StoredTable(warehouse, name, new Lazy<>(load), FileChanges.NONE, null);
    }

    /** A new table, whose files are to lie in {@code location}. */
    public static StoredTable create(
            Warehouse warehouse, QualifiedName name, TableDefinition definition, FileLayout layout, String location) {
        return uncommitted(warehouse, name, StoredDefinitions.create(definition, layout, location));
    }

    /** A new table, as a catalog has prepared it. */
    public static StoredTable uncommitted(Warehouse warehouse, QualifiedName name, TableMetadata metadata) {
        var state = new State(null, metadata);
        return new StoredTable(warehouse, name, new Lazy<>(() -> state), FileChanges.NONE, null);
    }

    @Override
    public QualifiedName name() {
        return name;
    }

    @Override
    public TableDefinition definition() {
        return state.get().definition;
    }

    @Override
    public Optional<TableDefinition> readableDefinition() {
        try {
            return Optional.of(definition());
        } catch (SheafException e) {
            return switch (e.kind()) {
                case FILE, UNSUPPORTED -> Optional.empty();
                default -> throw e;
            };
        }
    }

    @Override
    public @Nullable TableRole role() {
        return readableDefinition().flatMap(_ -> state.get().role).orElse(null);
    }

    @Override
    public DurableTable withRole(TableRole next) {
        return with(
                name,
                TableMetadata.buildFrom(metadata())
                        .setProperties(Map.of(RoleProperty.NAME, RoleProperty.write(next)))
                        .build(),
                changes);
    }

    @Override
    public TableFiles dataFiles() {
        return dataFiles.get();
    }

    @Override
    public DurableTable without(Collection<String> keys) {
        return with(changesWithout(dataFiles.get().filesOf(keys)), null);
    }

    private FileChanges changesWithout(List<IcebergFile> gone) {
        try (NewFiles files = warehouse.newFiles(metadata())) {
            return changes.deleting(
                    gone.stream().map(file -> new Deletion(file, null)).toList(), new DeleteWriter(metadata(), files));
        }
    }

    /** It lacks the uncommitted changes to rows. */
    public TableMetadata metadata() {
        return state.get().metadata;
    }

    FileChanges changes() {
        return changes;
    }

    StoredEdit.@Nullable Tail tail() {
        return tail;
    }

    /** The data files, in the order by which row ids number them. */
    public List<IcebergFile> files() {
        return changes.applyTo(warehouse.reader().files(metadata(), metadata().currentSnapshot()));
    }

    @Override
    public Table rows() {
        return rows.get();
    }

    private ListedTable readRows() {
        TableMetadata metadata = metadata();
        IcebergReader reader = warehouse.reader();
        ListedTable table = changes.isEmpty()
                ? reader.table(
                        name.toString(),
                        metadata,
                        metadata.currentSnapshot(),
                        metadata.schema(),
                        definition().fields())
                : rowsOf(files());
        return table.withHistory(new StoredHistory(warehouse, name.toString(), metadata));
    }

    /** The rows of some of its files. */
    public ListedTable rowsOf(List<IcebergFile> files) {
        return warehouse
                .reader()
                .table(name.toString(), metadata().schema(), definition().fields(), files);
    }

    /** The same for these columns, in the types that the files have. */
    ListedTable storedRowsOf(org.apache.iceberg.Schema columns, List<IcebergFile> files) {
        return warehouse.reader().table(name.toString(), columns, IcebergTypes.fields(columns), files);
    }

    Warehouse warehouse() {
        return warehouse;
    }

    @Override
    public TableEdit edit() {
        return new StoredEdit(this, warehouse);
    }

    StoredTable with(FileChanges next, StoredEdit.@Nullable Tail nextTail) {
        return new StoredTable(warehouse, name, state, next, nextTail);
    }

    @Override
    public Optional<TableEntry> redefined(QualifiedName nextName, TableDefinition next, Map<Integer, Scalar> added) {
        return StoredDefinitions.evolve(metadata(), next, added).map(metadata -> with(nextName, metadata, changes));
    }

    @Override
    public TableEntry emptied(TableDefinition next) {
        return with(name, StoredDefinitions.evolveEmpty(metadata(), next), changesWithout(files()));
    }

    private StoredTable with(QualifiedName nextName, TableMetadata metadata, FileChanges next) {
        var redefined = new State(state.get().committed, metadata);
        return new StoredTable(warehouse, nextName, new Lazy<>(() -> redefined), next, null);
    }

    @Override
    public Merged mergedInto(DurableTable latest) {
        if (!(latest instanceof StoredTable theirs && hasDefinitionOf(theirs))) {
            throw Transaction.conflict("another transaction has changed \"" + name + "\"");
        }
        try (NewFiles files = warehouse.newFiles(metadata())) {
            StoredTable merged = theirs.with(new Rebase(warehouse, this, theirs).changes(files), null);
            return new Merged(merged, merged.rowsOf(changes.added()));
        }
    }

    @Override
    public boolean isUpkeepOf(DurableTable earlier) {
        return earlier instanceof StoredTable other
                && hasDefinitionOf(other)
                && metadata().properties().equals(other.metadata().properties())
                && metadata().defaultSpecId() == other.metadata().defaultSpecId()
                && TableCommit.lastChangeOfRows(metadata()) == TableCommit.lastChangeOfRows(other.metadata());
    }

    @Override
    public Optional<TableEntry> restartedFrom(DurableTable now) {
        if (!(now instanceof StoredTable theirs
                && metadata().uuid().equals(theirs.metadata().uuid()))) {
            return Optional.empty();
        }
        try (NewFiles files = warehouse.newFiles(metadata())) {
            TableMetadata redefined = StoredDefinitions.redefineAs(metadata(), theirs.metadata());
            return Optional.of(theirs.with(name, redefined, new Rebase(warehouse, this, theirs).changes(files)));
        }
    }

    /** Whether it differs from the committed version in nothing but, perhaps, its name. */
    public boolean isUnchanged() {
        TableMetadata committed = state.get().committed;
        return committed != null
                && changes.isEmpty()
                && metadata().currentSchemaId() == committed.currentSchemaId()
                && definition().equals(StoredDefinitions.read(committed));
    }

    /** The oldest first, the archived ones included. */
    public List<Snapshot> snapshots() {
        return new StoredHistory(warehouse, name.toString(), metadata())
                .snapshots()
                .toList();
    }

    /** With metadata that lacks these. */
    public StoredTable withoutSnapshots(List<Snapshot> expired) {
        return with(
                name,
                TableMetadata.buildFrom(metadata()).removeSnapshots(expired).build(),
                changes);
    }

    private boolean hasDefinitionOf(StoredTable other) {
        return metadata().uuid().equals(other.metadata().uuid())
                && metadata().location().equals(other.metadata().location())
                && metadata().schema().sameSchema(other.metadata().schema())
                && definition().equals(other.definition());
    }

    /**
     * The same rows in the same files, as the one snapshot of {@code moved}, which has none. Its manifests and deletion
     * vectors name each file by where it is now.
     */
    public StoredTable listedAnew(TableMetadata moved) {
        IcebergReader reader = warehouse.reader();
        List<IcebergFile> added = new ArrayList<>();
        List<Deletion> deletions = new ArrayList<>();
        for (IcebergFile file : files()) {
            PartitionSpec spec = moved.spec(file.dataFile().specId());
            DataFile copy = DataFiles.builder(spec)
                    .copy(file.dataFile())
                    .withPath(reader.resolve(FileChanges.locationOf(file)))
                    .build();
            added.add(reader.file(copy, spec, List.of()));
            if (!file.deletedRows().isEmpty()) {
                deletions.add(new Deletion(added.getLast(), file.deletedRows()));
            }
        }
        try (NewFiles files = warehouse.newFiles(moved)) {
            return with(
                    name, moved, FileChanges.NONE.adding(added).deleting(deletions, new DeleteWriter(moved, files)));
        }
    }

    /** Writes the manifests of a snapshot that has this version's changes. The caller closes it. */
    public TableCommit prepareCommit() {
        return new TableCommit(warehouse, name, state.get().committed, metadata(), changes);
    }

    @Override
    public void release() {
        warehouse.drafts().release(changes.locations());
    }
}
