package dev.sheaf.logical.catalog;

/** What a table declares of a column. A key may have other columns too. */
public enum ColumnConstraint {
    NOT_NULL,
    PRIMARY_KEY,
    UNIQUE_KEY
}
