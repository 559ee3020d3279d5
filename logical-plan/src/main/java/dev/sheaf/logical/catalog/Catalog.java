package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The names that a front end can resolve. Names match in any case. */
public interface Catalog {
    Optional<Relation> relation(String name);

    /** The columns of a stream, as a table that cannot be scanned. Unlike {@link #relation}, this reads no file. */
    default Optional<Table> streamDefinition(String name) {
        return Optional.empty();
    }

    /** In alphabetical order. */
    List<String> relationNames();

    default Set<ColumnConstraint> constraints(String relation, String column) {
        return Set.of();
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

    /**
     * The files that {@code COPY ... FROM} reads into the columns {@code target}.
     *
     * @param options by their names in lower case
     */
    Table open(String location, Map<String, String> options, List<Field> target);
}
