package dev.sheaf.catalog;

/** Checks a table's unique keys, which takes a query. */
@FunctionalInterface
public interface KeyCheck {
    /** Throws if two of its rows have one key. */
    void check(CatalogEntry.InMemory table);
}
