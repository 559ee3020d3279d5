package dev.sheaf.physical.join;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/** The states of a row's mark, which is the three-valued OR of its matches, in an array of bytes. */
final class Marks {
    static final byte FALSE = 0;
    static final byte TRUE = 1;
    static final byte UNKNOWN = 2;

    private Marks() {}

    /** Writes to {@code selected} the rows whose mark is {@code state}. */
    static Selection select(byte[] marks, byte state, Selection rows, Selection selected) {
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            selected.rows()[count] = row;
            count += ((marks[row] ^ state) - 1) >>> 31;
        }
        return selected.setCount(count);
    }

    /** The batch with the marks of its rows as one more column, which {@code column} holds. */
    static Batch append(Vector[] columns, Selection rows, byte[] marks, FixedVector column) {
        column.reset();
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            column.values()[row] = marks[row] & TRUE;
            if (marks[row] == UNKNOWN) {
                column.setNull(row);
            }
        }
        Vector[] all = Arrays.copyOf(columns, columns.length + 1, Vector[].class);
        all[columns.length] = column;
        return new Batch(all, rows);
    }
}
