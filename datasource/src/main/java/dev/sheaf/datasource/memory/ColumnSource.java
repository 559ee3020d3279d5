package dev.sheaf.datasource.memory;

import dev.sheaf.exec.type.Scalar;

/** What a column of a {@linkplain MemoryTable#reshaped reshaped} table holds. */
public sealed interface ColumnSource {
    record Kept(int field) implements ColumnSource {}

    record Constant(Scalar value) implements ColumnSource {}
}
