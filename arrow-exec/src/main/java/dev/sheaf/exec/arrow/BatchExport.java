package dev.sheaf.exec.arrow;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Converts the live rows of the engine's batches to Arrow's record batches. For one thread. */
public final class BatchExport {
    private final Schema schema;
    private final FlatVector[] packed;

    /** Gives each column in the type that Arrow has for it. */
    private final Evaluator[] columns;

    /** {@code memory} pays for packing a column that is encoded, is nested or has gaps. */
    public BatchExport(List<Field> fields, MemoryReservation memory) {
        schema = ArrowColumns.schema(fields);
        packed = fields.stream()
                .map(field -> FlatVector.allocate(field.type().portable(), 0, memory))
                .toArray(FlatVector[]::new);
        columns = new Evaluator[fields.size()];
        Arrays.setAll(columns, i -> portable(fields.get(i), memory));
    }

    private static Evaluator portable(Field field, MemoryReservation memory) {
        BoundExpr value = new BoundExpr.Input(0, field.name(), field.type());
        DataType type = field.type().portable();
        return Evaluator.compile(
                type.equals(field.type()) ? value : new BoundExpr.Call(new Operation.Cast(false), List.of(value), type),
                memory);
    }

    public Schema schema() {
        return schema;
    }

    /** Gives {@code target} fresh buffers, since the application may have unloaded or transferred the last ones. */
    public void write(Batch batch, VectorSchemaRoot target) {
        target.clear();
        for (int column = 0; column < packed.length; column++) {
            Vector values = columns[column].evaluate(new Vector[] {batch.column(column)}, batch.rows());
            ColumnExport.fill(target.getVector(column), pack(column, values, batch.rows()), batch.count());
        }
        target.setRowCount(batch.count());
    }

    private FlatVector pack(int column, Vector values, Selection rows) {
        if (values instanceof FlatVector flat && rows.isDense() && !(flat instanceof NestedVector)) {
            return flat;
        }
        packed[column].reset();
        packed[column].append(values, rows, 0);
        return packed[column];
    }
}
