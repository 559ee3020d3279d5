package dev.sheaf.logical.catalog;

import java.util.List;

/** What a name in FROM stands for. */
public sealed interface Relation {
    record Stored(Table table) implements Relation {}

    /**
     * A query that is bound anew at each use.
     *
     * @param columnNames rename its leading columns
     * @param searchPath where its own names are sought, whoever reads it
     */
    record View(String sql, List<String> columnNames, List<String> searchPath) implements Relation {}

    /** A view that the plan builder defines. Only a front end can follow it, since plans lie above this package. */
    non-sealed interface Built extends Relation {}
}
