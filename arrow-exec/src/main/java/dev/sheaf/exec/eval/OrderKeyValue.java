package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Floats or intervals as their {@link OrderKeys}, so that the loops for integers can compare them. */
final class OrderKeyValue implements Evaluator {
    private final Evaluator input;
    private final DataType type;
    private final FixedVector keys;
    private final Selection present;

    OrderKeyValue(Evaluator input, DataType type, Workspace workspace) {
        this.input = input;
        this.type = type;
        keys = workspace.fixedVector();
        present = workspace.selection();
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Vector values = input.evaluate(columns, rows);
        keys.reset();
        if (values.mayHaveNulls()) {
            PresentRows.setOthersNull(rows, present.withoutNulls(rows, values), keys);
        }
        FixedVector base = (FixedVector) values.base();
        if (type.isFloating()) {
            writeFloatKeys(base.values(), values.ids(), rows.rows(), rows.count(), keys.values());
        } else {
            writeIntervalKeys(base, values.ids(), rows.rows(), rows.count());
        }
        return keys;
    }

    private static void writeFloatKeys(long[] values, int[] ids, int[] rows, int count, long[] keys) {
        for (int i = 0; i < count; i++) {
            keys[rows[i]] = OrderKeys.ofDouble(values[ids[rows[i]]]);
        }
    }

    private void writeIntervalKeys(FixedVector intervals, int[] ids, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            int id = ids[rows[i]];
            keys.set(rows[i], FixedKeys.high(intervals, id, type), FixedKeys.low(intervals, id, type));
        }
    }
}
