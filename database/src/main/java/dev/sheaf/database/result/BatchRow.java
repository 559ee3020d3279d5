package dev.sheaf.database.result;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import java.util.List;

/** One row of a result's batch. Those batches are immutable heap arrays, so it stays valid while it is reachable. */
public record BatchRow(List<Field> fields, Batch batch, int position) {
    public Scalar get(int column) {
        return batch.column(column).get(position, fields.get(column).type());
    }

    public int indexOf(String name) {
        return indexOf(fields, name);
    }

    /** The first column of exactly this name, or else the first that has it in another case. */
    public static int indexOf(List<Field> fields, String name) {
        int inOtherCase = -1;
        for (int column = 0; column < fields.size(); column++) {
            String candidate = fields.get(column).name();
            if (candidate.equals(name)) {
                return column;
            }
            if (inOtherCase < 0 && candidate.equalsIgnoreCase(name)) {
                inOtherCase = column;
            }
        }
        if (inOtherCase < 0) {
            throw new SheafException(
                    SqlState.UNKNOWN_COLUMN,
                    "The result has no column \"" + name + "\"; it has "
                            + fields.stream().map(Field::name).toList());
        }
        return inOtherCase;
    }
}
