package dev.sheaf.physical.window;

import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;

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
