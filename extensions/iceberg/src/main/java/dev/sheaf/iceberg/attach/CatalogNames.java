package dev.sheaf.iceberg.attach;

import dev.sheaf.logical.catalog.QualifiedName;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Finds a catalog's namespaces and tables by Sheaf's names, which match in any case. The levels of a nested namespace are
 * one schema's name, with dots. Thread-safe.
 */
final class CatalogNames {
    private static final int DEEPEST_NAMESPACE = 8;

    private final CatalogClient client;

    /** As they were last listed, which spares listing them for each statement. */
    private volatile List<Namespace> namespaces = List.of();

    CatalogNames(CatalogClient client) {
        this.client = client;
    }

    QualifiedName nameOf(Namespace namespace) {
        return QualifiedName.ofSchema(QualifiedName.schemaIn(client.request().name(), namespace.toString()));
    }

    QualifiedName nameOf(TableIdentifier table) {
        return new QualifiedName(nameOf(table.namespace()).name(), table.name());
    }

    List<Namespace> listNamespaces() {
        List<Namespace> all = within(Namespace.empty()).toList();
        namespaces = all;
        return all;
    }

    /** A server without nested namespaces may ignore the parent. */
    private Stream<Namespace> within(Namespace parent) {
        if (parent.length() == DEEPEST_NAMESPACE) {
            return Stream.empty();
        }
        return client.call(() -> client.namespaces().listNamespaces(parent)).stream()
                .filter(child -> child.length() > parent.length())
                .flatMap(child -> Stream.concat(Stream.of(child), within(child)));
    }

    /** Null if there is none. */
    @Nullable
    Namespace namespace(String schema) {
        Namespace known = among(namespaces, schema);
        if (known != null && client.call(() -> client.namespaces().namespaceExists(known))) {
            return known;
        }
        return among(listNamespaces(), schema);
    }

    /** The exact spelling wins, since a catalog may have names that differ only in case. */
    private static @Nullable Namespace among(List<Namespace> namespaces, String schema) {
        String local = QualifiedName.local(schema);
        return namespaces.stream()
                .filter(namespace -> namespace.toString().equalsIgnoreCase(local))
                .min(Comparator.comparing(namespace -> !namespace.toString().equals(local)))
                .orElse(null);
    }

    List<TableIdentifier> listTables(String schema) {
        Namespace namespace = namespace(schema);
        return namespace == null ? List.of() : client.call(() -> client.tables().listTables(namespace));
    }

    /** As it is spelled, but for a namespace that is known in another case. */
    Namespace spelled(String schema) {
        return Objects.requireNonNullElse(
                among(namespaces, schema),
                Namespace.of(QualifiedName.local(schema).split("\\.", -1)));
    }

    TableIdentifier spelled(QualifiedName table) {
        return TableIdentifier.of(spelled(table.schema()), table.name());
    }

    /** An address would take {@code ..} for a step, and the library takes no empty name. */
    static boolean isPossible(QualifiedName name) {
        return !name.name().matches("\\.*")
                && Stream.of(QualifiedName.local(name.home()).split("\\.", -1)).noneMatch(String::isEmpty);
    }
}
