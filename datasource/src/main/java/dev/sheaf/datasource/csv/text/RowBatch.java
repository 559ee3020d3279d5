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

    /** An empty batch over the same chunk, to be filled by {@link #tryAppend}. */
    public RowBatch narrowedTo(int[] wanted, int capacity, MemoryReservation memory) {
        var narrow = new RowBatch(rows, wanted, capacity, memory);
        for (BytesVector column : narrow.columns) {
            column.borrow(rows.record().data());
        }
        return narrow;
    }

    /** Adds the rows of a batch that has every column in its order, if there is room for them. */
    public boolean tryAppend(RowBatch all) {
        if (size + all.size > offsets.length) {
            return false;
        }
        System.arraycopy(all.offsets, 0, offsets, size, all.size);
        for (int i = 0; i < columns.length; i++) {
            BytesVector source = all.columns[positions[i]];
            System.arraycopy(source.starts(), 0, columns[i].starts(), size, all.size);
            System.arraycopy(source.lengths(), 0, columns[i].lengths(), size, all.size);
            for (int row = 0; row < all.size; row++) {
                if (source.isNull(row)) {
                    columns[i].setNull(size + row);
                }
            }
        }
        size += all.size;
        return true;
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
