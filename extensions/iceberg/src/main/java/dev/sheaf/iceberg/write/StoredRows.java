package dev.sheaf.iceberg.write;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Casts rows from the types that a table declares to those that its files hold. For one thread. */
public final class StoredRows {
    private final int width;
    private final Map<Integer, Evaluator> casts = new HashMap<>();

    StoredRows(List<Field> declared, List<Field> stored, MemoryReservation memory) {
        width = declared.size();
        for (int i = 0; i < width; i++) {
            Field field = declared.get(i);
            DataType type = stored.get(i).type();
            if (!field.type().equals(type)) {
                BoundExpr input = new BoundExpr.Input(i, field.name(), field.type());
                casts.put(
                        i,
                        Evaluator.compile(new BoundExpr.Call(new Operation.Cast(false), List.of(input), type), memory));
            }
        }
    }

    /** One value. */
    public static Scalar cast(Scalar value, DataType stored) {
        var rows = new StoredRows(
                List.of(new Field("value", value.type())),
                List.of(new Field("value", stored)),
                MemoryReservation.unbudgeted());
        return rows.of(new Batch(new Vector[] {new ConstantVector(value)}, Selection.first(1)))
                .column(0)
                .get(0, stored);
    }

    /** Without any further columns. It is valid until the next call. */
    Batch of(Batch rows) {
        Vector[] columns = Arrays.copyOf(rows.columns(), width);
        casts.forEach((column, cast) -> columns[column] = cast.evaluate(rows.columns(), rows.rows()));
        return new Batch(columns, rows.rows());
    }
}
