package dev.sheaf.iceberg.folder;

import static dev.sheaf.logical.catalog.QualifiedName.CATALOG;

import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One entry as {@code catalog.db} has it. Equal rows stand for the same version of the entry. */
sealed interface CatalogRow {
    Namespace MAIN = new Namespace(QualifiedName.MAIN);

    QualifiedName name();

    void insert(Sqlite catalog);

    void delete(Sqlite catalog);

    /** By their names. What another engine has put under a name that means something else in Sheaf is left out. */
    static Map<QualifiedName, CatalogRow> readAll(Sqlite catalog) {
        List<CatalogRow> rows = new ArrayList<>();
        rows.addAll(catalog.query("""
                SELECT namespace FROM iceberg_namespace_properties WHERE catalog_name = ?1
                UNION SELECT table_namespace FROM iceberg_tables WHERE catalog_name = ?1
                UNION SELECT namespace FROM sheaf_definitions""", row -> new Namespace(row.getString(1)), CATALOG));
        rows.add(MAIN);
        rows.addAll(catalog.query(
                "SELECT namespace, kind, name, definition FROM sheaf_definitions",
                row -> new Definition(row.getString(1), row.getString(2), row.getString(3), row.getString(4))));
        rows.addAll(catalog.query(
                """
                SELECT table_namespace, table_name, metadata_location FROM iceberg_tables
                WHERE catalog_name = ? AND coalesce(iceberg_type, 'TABLE') = 'TABLE' AND metadata_location IS NOT NULL
                ORDER BY 1, 2""", row -> new Table(row.getString(1), row.getString(2), row.getString(3), null), CATALOG));
        var byName = new TreeMap<QualifiedName, CatalogRow>();
        rows.stream().filter(row -> isUsable(row.namespace())).forEach(row -> byName.put(row.name(), row));
        return byName;
    }

    String namespace();

    static boolean isUsable(String namespace) {
        return QualifiedName.schemaMeantBy(namespace).equals(namespace)
                && !namespace.isEmpty()
                && !namespace.equals(QualifiedName.TEMP)
                && !namespace.equalsIgnoreCase(QualifiedName.INFORMATION_SCHEMA);
    }

    record Namespace(String namespace) implements CatalogRow {
        @Override
        public QualifiedName name() {
            return QualifiedName.ofSchema(namespace);
        }

        /** This property is how Iceberg's catalog keeps a namespace that has no tables. */
        @Override
        public void insert(Sqlite catalog) {
            catalog.execute(
                    "INSERT INTO iceberg_namespace_properties VALUES (?, ?, 'exists', 'true')", CATALOG, namespace);
        }

        @Override
        public void delete(Sqlite catalog) {
            catalog.execute(
                    "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                    CATALOG,
                    namespace);
        }
    }

    /** {@code previousLocation} is written for other engines, and never read. */
    record Table(
            String namespace,
            String table,
            String metadataLocation,
            @Nullable String previousLocation) implements CatalogRow {
        @Override
        public QualifiedName name() {
            return new QualifiedName(namespace, table);
        }

        @Override
        public void insert(Sqlite catalog) {
            catalog.execute(
                    "INSERT INTO iceberg_tables VALUES (?, ?, ?, ?, ?, 'TABLE')",
                    CATALOG,
                    namespace,
                    table,
                    metadataLocation,
                    previousLocation);
        }

        @Override
        public void delete(Sqlite catalog) {
            catalog.execute(
                    "DELETE FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?",
                    CATALOG,
                    namespace,
                    table);
        }
    }

    /** Anything else. See {@link DefinitionCodec}. */
    record Definition(String namespace, String kind, String entry, String json) implements CatalogRow {
        @Override
        public QualifiedName name() {
            return new QualifiedName(namespace, DefinitionCodec.spaceOf(kind), entry);
        }

        @Override
        public void insert(Sqlite catalog) {
            catalog.execute("INSERT INTO sheaf_definitions VALUES (?, ?, ?, ?)", namespace, kind, entry, json);
        }

        @Override
        public void delete(Sqlite catalog) {
            catalog.execute(
                    "DELETE FROM sheaf_definitions WHERE namespace = ? AND kind = ? AND name = ?",
                    namespace,
                    kind,
                    entry);
        }
    }
}
