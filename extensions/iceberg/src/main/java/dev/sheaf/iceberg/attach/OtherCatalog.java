package dev.sheaf.iceberg.attach;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.SequenceCounter;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.iceberg.commit.FileMerger;
import dev.sheaf.iceberg.commit.MergePolicy;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.iceberg.commit.Warehouse;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.iceberg.write.Drafts;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.WarehouseStorage;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg catalog in JDBC or behind REST. It has only schemas and tables, and is asked for each when a statement or a
 * transaction first names it. Its files are its owner's to remove. Thread-safe.
 */
public final class OtherCatalog implements DurableCatalog {
    private static final String MARK = "sheaf";

    private final CatalogClient client;
    private final CatalogNames names;
    private final Warehouse warehouse;
    private final OtherCommits commits;

    /** The last version of each name that was seen, so that an entry that has not changed is the same object. */
    private final Map<QualifiedName, CatalogEntry> lastSeen = new ConcurrentSkipListMap<>();

    private OtherCatalog(CatalogClient client, Warehouse warehouse) {
        this.client = client;
        this.names = new CatalogNames(client);
        this.warehouse = warehouse;
        this.commits = new OtherCommits(client, names);
    }

    public static DurableCatalog open(AttachRequest request, Host host) {
        var reader = new IcebergReader(host.tables(), UnaryOperator.identity());
        WriteOnceStorage storage = host.storage(new WarehouseStorage());
        var drafts = new Drafts(storage, host.budget().reclaimer());
        var catalog = new OtherCatalog(
                CatalogClient.connect(request, host.formats().allowedPaths(), new CatalogIO(reader, storage)),
                new Warehouse(host, reader, drafts, MARK, _ -> List.of()));
        try {
            // A catalog that cannot be read fails here, and not in some later statement.
            var _ = catalog.client.call(() -> catalog.client.namespaces().listNamespaces());
            return catalog;
        } catch (RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    @Override
    public Snapshot latest() {
        return Snapshot.of(new Moment());
    }

    private final class Moment implements Snapshot.Source {
        private final Map<QualifiedName, Optional<CatalogEntry>> found = new TreeMap<>();
        private final Set<QualifiedName> spellings = new HashSet<>();
        private final Map<String, List<CatalogEntry>> listed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        @Override
        public synchronized @Nullable CatalogEntry get(QualifiedName name) {
            boolean isNewSpelling = spellings.add(name);
            Optional<CatalogEntry> known = found.get(name);
            if (known == null) {
                known = fetch(name);
                found.put(name, known);
            } else if (isNewSpelling && known.isPresent() && !known.get().name().equals(name)) {
                requireNoNamesake(known.get().name(), name);
            }
            return known.orElse(null);
        }

        /** To Sheaf they would be one table. */
        private void requireNoNamesake(QualifiedName known, QualifiedName asked) {
            if (!fetch(asked).map(CatalogEntry::name).orElse(known).equals(known)) {
                throw commits.unsupported("have both \"" + known + "\" and \"" + asked
                        + "\" used in one transaction, since they differ only in case");
            }
        }

        /** A table that is only listed is not loaded. */
        @Override
        public synchronized List<CatalogEntry> entriesIn(String schema) {
            return listed.computeIfAbsent(
                    schema,
                    _ -> schema.isEmpty()
                            ? names.listNamespaces().stream()
                                    .map(OtherCatalog.this::schema)
                                    .toList()
                            : names.listTables(schema).stream()
                                    .map(names::nameOf)
                                    .map(this::unloaded)
                                    .toList());
        }

        private CatalogEntry unloaded(QualifiedName name) {
            return StoredTable.committed(warehouse, name, () -> {
                if (get(name) instanceof StoredTable table) {
                    return table.metadata();
                }
                throw client.request().failure(ErrorKind.FILE, "\"" + name + "\" is no longer a table");
            });
        }
    }

    private Optional<CatalogEntry> fetch(QualifiedName name) {
        if (name.space() != QualifiedName.Space.RELATION || !CatalogNames.isPossible(name)) {
            return Optional.empty();
        }
        if (name.isSchema()) {
            return Optional.ofNullable(names.namespace(name.name())).map(this::schema);
        }
        Optional<CatalogEntry> table = table(names.spelled(name))
                .or(() -> names.listTables(name.schema()).stream()
                        .filter(other -> other.name().equalsIgnoreCase(name.name()))
                        .min(Comparator.comparing(other -> !other.name().equals(name.name())))
                        .flatMap(this::table));
        if (table.isEmpty()) {
            lastSeen.remove(name);
        }
        return table;
    }

    private CatalogEntry schema(Namespace namespace) {
        return lastSeen.computeIfAbsent(names.nameOf(namespace), CatalogEntry.Schema::new);
    }

    private Optional<CatalogEntry> table(TableIdentifier identifier) {
        QualifiedName name = names.nameOf(identifier);
        return Optional.ofNullable(client.load(identifier))
                .map(TableOperations::current)
                .map(metadata -> lastSeen.compute(
                        name,
                        (_, known) -> known instanceof StoredTable table
                                        && table.name().equals(name)
                                        && OtherCommits.isSameVersion(table.metadata(), metadata)
                                ? known
                                : StoredTable.committed(warehouse, name, () -> metadata)));
    }

    @Override
    public TableEntry create(QualifiedName name, TableDefinition definition, FileLayout layout) {
        if (fetch(name).isPresent()) {
            throw commits.unsupported("replace a table in one commit. Drop it first, outside a transaction");
        }
        TableMetadata wanted =
                StoredTable.create(warehouse, name, definition, layout, "/").metadata();
        return StoredTable.uncommitted(warehouse, name, commits.stage(name, wanted));
    }

    @Override
    public SequenceCounter newCounter() {
        throw commits.unsupported("keep a sequence, which an identity column needs too");
    }

    @Override
    public <T extends @Nullable Object> T inTurn(Collection<QualifiedName> wanted, Supplier<T> work) {
        return work.get();
    }

    @Override
    public boolean commit(Snapshot base, Map<QualifiedName, @Nullable CatalogEntry> changes, Consumer<Snapshot> check) {
        check.accept(base.with(changes));
        return commits.commit(base, changes);
    }

    @Override
    public Runnable pin() {
        return () -> {};
    }

    @Override
    public void carryOut(Statement.Upkeep command) {
        if (!(command instanceof Statement.Optimize(QualifiedName table))) {
            throw commits.unsupported("have its snapshots expired by Sheaf, which does not know its readers");
        }
        new FileMerger(this, MergePolicy.THOROUGH).merge(table);
    }

    @Override
    public void stopUpkeep() {}

    @Override
    public void close() {
        try {
            client.connection().close();
        } catch (IOException _) {
            // Nothing is lost with a connection.
        }
    }
}
