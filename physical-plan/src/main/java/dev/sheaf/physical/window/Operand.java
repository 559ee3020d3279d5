package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import java.util.function.IntFunction;

/** An argument of a window function, read by position. */
final class Operand {
    private final Vector source;
    private final FlatVector values;
    private final boolean isConstant;
    private final int[] order;

    /** {@code source} is a constant, or a column of the buffer whose rows {@code order} lists. */
    Operand(Vector source, int[] order) {
        this.source = source;
        this.values = source.base();
        this.isConstant = source instanceof ConstantVector;
        this.order = order;
    }

    /** An argument is one of the input's {@code columns}, or a constant. */
    static Vector sourceOf(BoundExpr argument, IntFunction<Vector> columns) {
        return switch (argument) {
            case BoundExpr.Input input -> columns.apply(input.index());
            case BoundExpr.Constant constant -> new ConstantVector(constant.value());
            case BoundExpr.Call _ -> throw new IllegalArgumentException("Not projected: " + argument);
        };
    }

    boolean isNull(int position) {
        return values.isNull(isConstant ? 0 : order[position]);
    }

    /** The value of an integer or a boolean. */
    long bits(int position) {
        return ((FixedVector) values).values()[isConstant ? 0 : order[position]];
    }

    /** A vector whose row {@code r} is the value in the buffer's row {@code rows[r]}. */
    Vector view(int[] rows) {
        return isConstant ? source : DictionaryVector.view(values, rows);
    }
}
