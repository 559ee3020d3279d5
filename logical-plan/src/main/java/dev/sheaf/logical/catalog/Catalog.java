package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The names that a front end can resolve. Names match in any case. */
public interface Catalog {
    Optional<Relation> relation(QualifiedName name);

    /** As {@link #relation(QualifiedName)}, but a table may lack what is not among {@code columns}. */
    default Optional<Relation> relation(QualifiedName name, NamedColumns columns) {
        return relation(name);
    }

    /** Unlike {@link #relation}, this reads no file. */
    boolean contains(QualifiedName name);

    /** The names in one schema, in alphabetical order, or none if there is no such schema. */
    List<String> relationNames(String schema);

    /** Those of one catalog, in alphabetical order, each as {@link QualifiedName#schemaIn} gives it. */
    List<String> schemaNames(String catalog);

    /** The database's own, and then the attached ones. */
    default List<String> catalogNames() {
        return List.of(QualifiedName.CATALOG);
    }

    /** Where a name without a schema is created. */
    String currentSchema();

    /** The schemas in which a name without one is sought, in order. */
    default List<String> searchPath() {
        String main = QualifiedName.schemaIn(QualifiedName.catalogOf(currentSchema()), QualifiedName.MAIN);
        return Stream.of(QualifiedName.TEMP, currentSchema(), main).distinct().toList();
    }

    /** The name in the first of {@code schemas} that has it, or else in the current schema. */
    default QualifiedName resolve(String name, List<String> schemas) {
        for (String schema : schemas) {
            var candidate = new QualifiedName(schema, name);
            if (contains(candidate)) {
                return candidate;
            }
        }
        return new QualifiedName(currentSchema(), name);
    }

    /** The names that {@code schemas} hold, in alphabetical order, each once. */
    default List<String> relationNames(List<String> schemas) {
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        schemas.forEach(schema -> names.addAll(relationNames(schema)));
        return List.copyOf(names);
    }

    /** The columns of a stream, as a table that cannot be scanned. Unlike {@link #relation}, this reads no file. */
    default Optional<Table> streamDefinition(QualifiedName name) {
        return Optional.empty();
    }

    /** The columns of an external table to whose folder INSERT may add files. */
    default Optional<List<Field>> folderColumns(QualifiedName name) {
        return Optional.empty();
    }

    default Set<ColumnConstraint> constraints(QualifiedName relation, String column) {
        return Set.of();
    }

    /** Empty unless it is a table whose rows the database keeps. */
    default Optional<TableDefinition> definition(QualifiedName table) {
        return Optional.empty();
    }

    /** Empty unless it is a view in SQL. Unlike {@link #relation}, this reads no file. */
    default Optional<Relation.View> view(QualifiedName name) {
        return Optional.empty();
    }

    default Optional<Sequence> sequence(QualifiedName name) {
        return Optional.empty();
    }

    /** The session's settings as text, by their names in lower case. */
    default Map<String, String> settings() {
        return Map.of();
    }

    default UserDefinitions definitions() {
        return UserDefinitions.NONE;
    }

    Optional<TableFunction> tableFunction(String name);

    /** A function in FROM that stands for a query. Only a front end can follow it, since plans lie above this package. */
    interface Macro {}

    default Optional<Macro> macro(String name) {
        return Optional.empty();
    }

    /** Macros included. */
    List<String> tableFunctionNames();

    /** The table in a file, a folder or a glob, as in {@code FROM 'file.parquet'}. */
    Table open(String location);

    /** The same, but it may lack what is not among {@code columns}. */
    default Table open(String location, NamedColumns columns) {
        return open(location);
    }

    /**
     * The files that {@code COPY ... FROM} reads into the columns {@code target}.
     *
     * @param options by their names in lower case
     */
    Table open(String location, Map<String, String> options, List<Field> target);

    /** Says how to find the locations that the next statement is likely to open, so that remote ones can be listed together. */
    default void expect(Supplier<List<String>> locations) {}

    /** The SQL that a view or a table of files stands for. Unlike {@link #relation}, it touches no file. */
    default Optional<Relation.View> asSql(QualifiedName name) {
        return Optional.empty();
    }
}
