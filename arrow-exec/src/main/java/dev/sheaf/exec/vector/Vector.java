package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;

/**
 * A column of a batch. Whatever its encoding, row {@code r} has the value at position {@code ids()[r]} of
 * {@code base()}, so one loop can read all three. Vectors do not know their SQL type.
 */
public sealed interface Vector permits FlatVector, ConstantVector, DictionaryVector {
    FlatVector base();

    int[] ids();

    default boolean mayHaveNulls() {
        return base().mayHaveNulls();
    }

    default boolean isNull(int row) {
        return base().isNull(ids()[row]);
    }

    /** One value, boxed: not for inner loops. */
    default Scalar get(int row, DataType type) {
        return base().get(ids()[row], type);
    }
}
