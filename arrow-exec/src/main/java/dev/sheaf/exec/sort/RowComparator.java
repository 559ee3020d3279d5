package dev.sheaf.exec.sort;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.List;

/** Compares two rows of one buffer. Thread-safe. */
public final class RowComparator {
    private final SortColumn[] keys;
    private final FlatVector[] columns;

    public RowComparator(RowBuffer rows, List<SortColumn> keys) {
        this.keys = keys.toArray(SortColumn[]::new);
        this.columns = keys.stream().map(key -> rows.column(key.index())).toArray(FlatVector[]::new);
    }

    public int compare(int left, int right) {
        for (int i = 0; i < keys.length; i++) {
            SortColumn key = keys[i];
            FlatVector column = columns[i];
            int order;
            if (column.isNull(left) || column.isNull(right)) {
                order = Boolean.compare(
                        column.isNull(left) != key.nullsFirst(), column.isNull(right) != key.nullsFirst());
            } else {
                order = key.descending()
                        ? ValueOrder.compare(key.type(), column, right, column, left)
                        : ValueOrder.compare(key.type(), column, left, column, right);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
