package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;

/** The window functions that depend only on a row's place in its ordered partition. */
public enum Ranking implements WindowFunction {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST;

    public DataType type() {
        return this == PERCENT_RANK || this == CUME_DIST ? DataType.DOUBLE : DataType.BIGINT;
    }
}
