package dev.sheaf.datasource.csv.text;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of the next rows of a chunk, as views of its bytes. The survey and the scan both go on from here a column at a
 * time, in loops that are small enough to be compiled soon.
 */
public final class RowBatch {
    private final Rows rows;
    private final int[] positions;
    private final BytesVector[] columns;
    private final long[] offsets;
    private int size;

    /** @param positions of the columns in a row. One that is beyond a row's fields is NULL there */
    public RowBatch(Rows rows, int[] positions, int capacity, MemoryReservation memory) {
        this.rows = rows;
        this.positions = positions;
        columns = new BytesVector[positions.length];
        Arrays.setAll(columns, _ -> new BytesVector(capacity, memory));
        offsets = memory.longs(capacity);
    }

    /**
     * Moves to the next rows, and returns false if there are none.
     *
     * @param keeps asked about each row by its index, while that is still the current one of the {@link Rows}. Null keeps all
     */
    public boolean fill(@Nullable IntPredicate keeps) {
        for (BytesVector column : columns) {
            column.reset();
            column.borrow(rows.record().data());
        }
        size = 0;
        while (size < offsets.length && rows.next()) {
            point(size);
            if (keeps == null || keeps.test(size)) {
                size++;
            } else {
                for (BytesVector column : columns) {
                    column.writableNulls()[size] = false;
                }
            }
        }
        return size > 0;
    }

    private void point(int row) {
        Records record = rows.record();
        offsets[row] = record.offset();
        for (int i = 0; i < columns.length; i++) {
            if (rows.isNull(positions[i])) {
                columns[i].setNull(row);
            } else {
                int start = record.start(positions[i]);
                columns[i].starts()[row] = start;
                columns[i].lengths()[row] = record.end(positions[i]) - start;
            }
        }
    }

    public int size() {
        return size;
    }

    /** The column with this index among the positions. */
    public BytesVector column(int index) {
        return columns[index];
    }

    /** Where a row starts in the file's text. */
    public long offset(int row) {
        return offsets[row];
    }
}
