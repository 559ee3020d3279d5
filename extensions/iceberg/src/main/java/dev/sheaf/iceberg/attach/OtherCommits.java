package dev.sheaf.iceberg.attach;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.iceberg.commit.TableCommit;
import dev.sheaf.iceberg.write.NewFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.jspecify.annotations.Nullable;

/** Makes a transaction's changes one call to a JDBC or REST catalog, and refuses those that would take more. Thread-safe. */
final class OtherCommits {
    private final CatalogClient client;
    private final CatalogNames names;

    /** By the very string of the new table's UUID, which its versions share. So one that is rolled back is forgotten. */
    private final Map<String, Staged> staged = Collections.synchronizedMap(new WeakHashMap<>());

    private record Staged(TableIdentifier identifier, TableOperations creator) {}

    OtherCommits(CatalogClient client, CatalogNames names) {
        this.client = client;
        this.names = names;
    }

    static boolean isSameVersion(TableMetadata one, TableMetadata other) {
        return one.metadataFileLocation() != null && one.metadataFileLocation().equals(other.metadataFileLocation());
    }

    /** Has the catalog choose what is left open of a new table, which nobody sees before its commit. */
    TableMetadata stage(QualifiedName name, TableMetadata wanted) {
        TableIdentifier identifier = newIdentifier(name);
        String warehouse = client.warehouse();
        if (warehouse == null && client.request().kind() == AttachRequest.Kind.JDBC) {
            throw client.request().invalid("a new table needs a place. Attach it with WAREHOUSE 'folder'");
        }
        var creation = (BaseTransaction) client.call(() -> client.tables()
                .buildTable(identifier, wanted.schema())
                .withPartitionSpec(wanted.spec())
                .withSortOrder(wanted.sortOrder())
                .withProperties(wanted.properties())
                .withProperty(TableProperties.FORMAT_VERSION, client.request().formatVersion())
                .withLocation(
                        warehouse == null
                                ? null
                                : warehouse.replaceFirst("/*$", "/") + NewFiles.folderName(identifier.toString()))
                .createTransaction());
        TableMetadata metadata = creation.currentMetadata();
        if (!metadata.schema().asStruct().equals(wanted.schema().asStruct())) {
            throw unsupported("keep the columns of \"" + name + "\" as they are declared");
        }
        staged.put(metadata.uuid(), new Staged(identifier, creation.underlyingOps()));
        return metadata;
    }

    private TableIdentifier newIdentifier(QualifiedName name) {
        requirePossible(name);
        return names.spelled(name);
    }

    private void requirePossible(QualifiedName name) {
        if (!CatalogNames.isPossible(name)) {
            throw unsupported("have the name \"" + name + "\"");
        }
    }

    /** As {@link DurableCatalog#commit}. */
    boolean commit(Snapshot base, Map<QualifiedName, @Nullable CatalogEntry> changes) {
        List<CatalogEntry> added =
                changes.values().stream().filter(Objects::nonNull).toList();
        List<CatalogEntry> dropped = changes.keySet().stream()
                .filter(name -> changes.get(name) == null)
                .map(name -> Objects.requireNonNull(base.get(name)))
                .toList();
        var tables = new ArrayList<StoredTable>();
        for (CatalogEntry entry : added) {
            if (entry instanceof StoredTable table) {
                tables.add(table);
            } else if (!entry.name().isSchema()) {
                throw unsupported("keep anything but schemas and tables. " + entry.describe() + " is neither");
            }
        }
        if (dropped.isEmpty() && tables.size() == added.size()) {
            return write(tables);
        } else if (changes.size() == 1) {
            return dropped.isEmpty() ? createSchema(added.getFirst().name()) : drop(dropped.getFirst());
        } else if (changes.size() == 2
                && tables.size() == 1
                && dropped.stream().findFirst().orElse(null) instanceof StoredTable old
                && tables.getFirst().isUnchanged()
                && isSameUuid(old, tables.getFirst())) {
            return rename(old, tables.getFirst().name());
        }
        throw tooMany();
    }

    private static boolean isSameUuid(StoredTable one, StoredTable other) {
        return Objects.equals(one.metadata().uuid(), other.metadata().uuid());
    }

    private boolean createSchema(QualifiedName name) {
        requirePossible(name);
        return succeeds(() -> client.namespaces().createNamespace(names.spelled(name.name()), new HashMap<>()));
    }

    private boolean drop(CatalogEntry entry) {
        QualifiedName name = entry.name();
        return succeeds(() -> {
            var _ = name.isSchema()
                    ? client.namespaces().dropNamespace(names.spelled(name.name()))
                    : client.tables().dropTable(names.spelled(name), false);
        });
    }

    private boolean rename(StoredTable table, QualifiedName name) {
        return succeeds(() -> client.tables().renameTable(names.spelled(table.name()), newIdentifier(name)));
    }

    /** Throws a conflict if somebody has taken the name. */
    private boolean succeeds(Runnable change) {
        return client.call(() -> {
            try {
                change.run();
                return true;
            } catch (AlreadyExistsException _) {
                throw Transaction.conflict("the catalog \"" + client.request().name() + "\" has that name already");
            }
        });
    }

    private boolean write(List<StoredTable> tables) {
        if (tables.size() > 1 && client.together() == null) {
            throw tooMany();
        }
        var prepared = new LinkedHashMap<TableIdentifier, TableCommit>();
        try {
            for (StoredTable table : tables) {
                TableCommit commit = table.prepareCommit();
                prepared.put(names.spelled(table.name()), commit);
                commit.force();
            }
            return send(prepared);
        } finally {
            prepared.values().forEach(TableCommit::close);
        }
    }

    private boolean send(Map<TableIdentifier, TableCommit> commits) {
        var operations = new ArrayList<TableOperations>();
        for (Map.Entry<TableIdentifier, TableCommit> commit : commits.entrySet()) {
            TableOperations current = operationsFor(commit.getKey(), commit.getValue(), commits.size() == 1);
            if (current == null) {
                return false;
            }
            operations.add(current);
        }
        boolean isSent = client.call(() -> {
            boolean mayHaveTaken = true;
            try {
                swap(operations.getFirst(), commits);
            } catch (CommitFailedException | AlreadyExistsException _) {
                mayHaveTaken = false;
            } catch (BadRequestException
                    | ForbiddenException
                    | NotAuthorizedException
                    | UnsupportedOperationException e) {
                mayHaveTaken = false;
                throw e;
            } finally {
                if (mayHaveTaken) {
                    commits.values().forEach(TableCommit::keep);
                }
            }
            return mayHaveTaken;
        });
        // Trying again is of use only if something has changed.
        if (!isSent
                && commits.entrySet().stream()
                        .allMatch(commit -> operationsFor(commit.getKey(), commit.getValue(), true) != null)) {
            throw Transaction.conflict("the catalog \"" + client.request().name() + "\" has refused the commit");
        }
        return isSent;
    }

    /** Null if the table is no longer the version that the commit starts from. */
    private @Nullable TableOperations operationsFor(TableIdentifier identifier, TableCommit commit, boolean isAlone) {
        TableMetadata base = commit.base();
        if (base == null) {
            Staged creation = staged.get(commit.next().uuid());
            if (!isAlone || creation == null || !creation.identifier.equals(identifier)) {
                throw tooMany();
            }
            return creation.creator;
        }
        TableOperations current = client.load(identifier);
        if (current == null && !isAlone) {
            throw tooMany();
        }
        return current != null && isSameVersion(current.current(), base) ? current : null;
    }

    private void swap(TableOperations first, Map<TableIdentifier, TableCommit> commits) {
        if (commits.size() == 1) {
            TableCommit only = commits.values().iterator().next();
            first.commit(only.base() == null ? null : first.current(), only.next());
            return;
        }
        Objects.requireNonNull(client.together())
                .accept(commits.entrySet().stream()
                        .map(commit -> org.apache.iceberg.catalog.TableCommit.create(
                                commit.getKey(),
                                commit.getValue().base(),
                                commit.getValue().next()))
                        .toList());
    }

    private SheafException tooMany() {
        return unsupported("commit these changes at once. Make each in a transaction of its own");
    }

    SheafException unsupported(String what) {
        return new SheafException(
                ErrorKind.UNSUPPORTED, "The catalog \"" + client.request().name() + "\" cannot " + what);
    }
}
