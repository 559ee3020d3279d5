package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;

/** The casts from floats, and from any number to BOOLEAN. */
final class NumberCasts {
    /** Below this, the error of scaling a DOUBLE is far less than {@link #CLEAR_OF_TIE} allows for. */
    private static final double SMALL = 1e12;

    private static final double CLEAR_OF_TIE = 0.49;

    private NumberCasts() {}

    static RowCast toBoolean(DataType from) {
        return (source, row, result) -> {
            var numbers = (FixedVector) source;
            boolean isZero =
                    from.isFloating() ? numbers.getDouble(row) == 0 : (numbers.high(row) | numbers.values()[row]) == 0;
            Kernels.longs(result)[row] = isZero ? 0 : 1;
            return true;
        };
    }

    static boolean toReal(FlatVector source, int row, FlatVector result) {
        double value = Kernels.doubleAt(source, row);
        ((FixedVector) result).setDouble(row, (float) value);
        return Float.isFinite((float) value) || !Double.isFinite(value);
    }

    /** Ties go to the even integer. */
    static RowCast toInteger(DataType to) {
        return (source, row, result) -> {
            double rounded = Math.rint(Kernels.doubleAt(source, row));
            Kernels.longs(result)[row] = (long) rounded;
            return rounded >= -0x1p63 && rounded < 0x1p63 && ExactNumbers.fitsInteger((long) rounded, to);
        };
    }

    /** Rounds the digits that the float prints as, so that 1.005 becomes 1.01 although its bits are a little less. */
    static RowCast toDecimal(DataType from, DataType to) {
        boolean fromReal = from.kind() == TypeKind.REAL;
        double factor = Math.pow(10, to.scale());
        return (source, row, result) -> {
            double value = Kernels.doubleAt(source, row);
            double scaled = value * factor;
            if (!fromReal && Math.abs(scaled) < SMALL && Math.abs(scaled - Math.rint(scaled)) < CLEAR_OF_TIE) {
                long unscaled = Math.round(scaled);
                ((FixedVector) result).set(row, unscaled >> 63, unscaled);
                return ExactNumbers.fits(unscaled >> 63, unscaled, to);
            }
            return Double.isFinite(value)
                    && ExactNumbers.store(TextForms.shortestDigits(value, from), to, (FixedVector) result, row);
        };
    }
}
