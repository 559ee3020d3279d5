package dev.sheaf.exec.vector;

import java.util.stream.IntStream;

/**
 * Columns of up to {@link #CAPACITY} positions, and the selection of those that are live. A column holds garbage at
 * every other position, its dictionary ids included.
 *
 * <p>A batch is read-only, and borrowed for the length of one call. Whoever keeps data copies it to a
 * {@link RowBuffer}.
 */
public final class Batch {
    public static final int CAPACITY = 2048;

    private final Vector[] columns;
    private final Selection rows;

    public Batch(Vector[] columns, Selection rows) {
        this.columns = columns;
        this.rows = rows;
    }

    public Vector[] columns() {
        return columns;
    }

    public Vector column(int index) {
        return columns[index];
    }

    public Selection rows() {
        return rows;
    }

    /** The bytes of all strings and nested values in the live rows. */
    public long textBytes() {
        return IntStream.range(0, columns.length).mapToLong(this::textBytes).sum();
    }

    public long textBytes(int column) {
        return columns[column].base().textBytes(columns[column].ids(), rows, 0, count());
    }

    public int count() {
        return rows.count();
    }
}
