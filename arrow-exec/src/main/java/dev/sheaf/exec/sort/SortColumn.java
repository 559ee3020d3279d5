package dev.sheaf.exec.sort;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** One key of an ordering: the column at {@code index}. The name is for plans to show. */
public record SortColumn(int index, String name, DataType type, boolean descending, boolean nullsFirst) {
    /** Those of {@code columns} that {@code keys} name. */
    public static Vector[] columnsOf(List<SortColumn> keys, Vector[] columns) {
        return keys.stream().map(key -> columns[key.index]).toArray(Vector[]::new);
    }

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
