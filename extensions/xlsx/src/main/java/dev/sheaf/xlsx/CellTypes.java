package dev.sheaf.xlsx;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/**
 * The type that holds some cells without changing any.
 *
 * @param common NULL while there are none, and VARCHAR where nothing else will do
 * @param hasLongNumbers whether a whole number has more digits than a DOUBLE holds
 */
record CellTypes(DataType common, boolean hasLongNumbers) {
    static final CellTypes NONE = new CellTypes(DataType.NULL, false);

    private static final long EXACT_IN_DOUBLE = 1L << 53;

    /** Empty text counts for nothing, since some programs write it for a missing value of any type. */
    CellTypes with(Scalar value) {
        if (isEmptyText(value)) {
            return this;
        }
        boolean isLong = value.type().equals(DataType.BIGINT)
                && (value.low() > EXACT_IN_DOUBLE || value.low() < -EXACT_IN_DOUBLE);
        return value.type().equals(common) && !isLong ? this : with(new CellTypes(value.type(), isLong));
    }

    CellTypes with(CellTypes other) {
        boolean isLong = hasLongNumbers || other.hasLongNumbers;
        DataType both = Coercions.common(List.of(Argument.of(common), Argument.of(other.common)));
        return new CellTypes(both == null || (isLong && both.isFloating()) ? DataType.VARCHAR : both, isLong);
    }

    DataType columnType() {
        return common.equals(DataType.NULL) ? DataType.VARCHAR : common;
    }

    /** A cell's value in a column whose type it has had a part in. */
    static Scalar convert(Scalar value, DataType type) {
        if (value.type().equals(type)) {
            return value;
        }
        return switch (type.kind()) {
            case VARCHAR -> Scalar.ofText(TextForms.format(value));
            case DOUBLE -> isEmptyText(value) ? Scalar.nullOf(type) : Scalar.ofDouble(type, (double) value.low());
            default ->
                isEmptyText(value)
                        ? Scalar.nullOf(type)
                        : Scalar.ofLong(type, Timeline.micros(value.low(), value.type()));
        };
    }

    private static boolean isEmptyText(Scalar value) {
        return value.type().equals(DataType.VARCHAR) && value.bytes().length == 0;
    }
}
