package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.Table;

/** Checks a table's unique keys, which takes a query. */
@FunctionalInterface
public interface KeyCheck {
    /** Throws if two rows of {@code table} have one key. Only keys that occur in {@code suspects}, some or all of its rows, count. */
    void check(TableEntry table, Table suspects);
}
