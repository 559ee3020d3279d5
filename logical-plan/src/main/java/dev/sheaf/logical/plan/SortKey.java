package dev.sheaf.logical.plan;

public record SortKey(Column column, boolean descending, boolean nullsFirst) {}
