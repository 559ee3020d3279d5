package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Floats or intervals as their {@link OrderKeys}, so that the loops for integers can compare them. */
final class OrderKeyValue implements Evaluator {
    private final Evaluator input;
    private final boolean floating;
    private final FixedVector keys;
    private final PresentRows presentRows;
    private final Vector[] operand = new Vector[1];

    OrderKeyValue(Evaluator input, DataType type, Workspace workspace) {
        this.input = input;
        floating = type.isFloating();
        keys = workspace.fixedVector();
        presentRows = new PresentRows(workspace);
    }

    /** The key of any fixed-width value that is not NULL. Only its bits have meaning. */
    static Scalar keyOf(Scalar value) {
        return switch (value.type().kind()) {
            case REAL, DOUBLE -> Scalar.ofLong(value.type(), OrderKeys.ofDouble(value.low()));
            case INTERVAL ->
                Scalar.ofBits(
                        value.type(),
                        OrderKeys.highOfInterval(value.high(), value.low()),
                        OrderKeys.lowOfInterval(value.low()));
            default -> value;
        };
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Vector values = input.evaluate(columns, rows);
        operand[0] = values;
        Selection present = presentRows.of(operand, rows);
        keys.reset();
        PresentRows.setOthersNull(rows, present, keys);
        FixedVector base = (FixedVector) values.base();
        if (floating) {
            writeFloatKeys(base.values(), values.ids(), present.rows(), present.count(), keys.values());
        } else {
            writeIntervalKeys(base, values.ids(), present.rows(), present.count(), keys);
        }
        return keys;
    }

    private static void writeFloatKeys(long[] values, int[] ids, int[] rows, int count, long[] keys) {
        for (int i = 0; i < count; i++) {
            keys[rows[i]] = OrderKeys.ofDouble(values[ids[rows[i]]]);
        }
    }

    private static void writeIntervalKeys(FixedVector intervals, int[] ids, int[] rows, int count, FixedVector keys) {
        for (int i = 0; i < count; i++) {
            int id = ids[rows[i]];
            long low = intervals.values()[id];
            keys.set(rows[i], OrderKeys.highOfInterval(intervals.high(id), low), OrderKeys.lowOfInterval(low));
        }
    }
}
