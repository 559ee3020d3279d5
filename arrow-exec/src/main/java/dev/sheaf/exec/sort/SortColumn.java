package dev.sheaf.exec.sort;

import dev.sheaf.exec.type.DataType;

/** One key of an ordering: the column at {@code index}. The name is for plans to show. */
public record SortColumn(int index, String name, DataType type, boolean descending, boolean nullsFirst) {
    /** The same key, of another column. */
    public SortColumn at(int otherIndex) {
        return new SortColumn(otherIndex, name, type, descending, nullsFirst);
    }

    @Override
    public String toString() {
        return name
                + (descending ? " DESC" : "")
                + (nullsFirst == descending ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
