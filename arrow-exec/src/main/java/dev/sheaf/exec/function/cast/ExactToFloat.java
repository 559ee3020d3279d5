package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.math.BigDecimal;

/** From integers and decimals to the nearest DOUBLE, and from there to the nearest REAL. */
final class ExactToFloat implements RowCast {
    /** Integers up to this are exact as a DOUBLE. */
    private static final long EXACT_LIMIT = 1L << 53;

    /** As are the powers of ten up to this exponent. Dividing one exact DOUBLE by another rounds only once. */
    private static final int EXACT_POWERS = 22;

    private final int scale;
    private final double divisor;
    private final boolean toReal;

    ExactToFloat(DataType from, DataType to) {
        scale = from.scale();
        divisor = Math.pow(10, scale);
        toReal = to.kind() == TypeKind.REAL;
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        long high = ((FixedVector) source).high(row);
        long low = Kernels.longs(source)[row];
        boolean roundsOnce = Int128.isNarrow(high, low) && roundsOnce(low ^ high);
        double value = roundsOnce ? low / divisor : new BigDecimal(Int128.toBigInteger(high, low), scale).doubleValue();
        ((FixedVector) result).setDouble(row, toReal ? (float) value : value);
        return true;
    }

    @Override
    public boolean convertAll(FlatVector source, Selection selection, FlatVector result) {
        if (toReal || ((FixedVector) source).isWide()) {
            return false;
        }
        long[] values = Kernels.longs(source);
        long[] results = Kernels.longs(result);
        int[] rows = selection.rows();
        long magnitudes = 0;
        for (int i = 0; i < selection.count(); i++) {
            long unscaled = values[rows[i]];
            magnitudes |= unscaled ^ (unscaled >> 63);
            results[rows[i]] = Double.doubleToRawLongBits(unscaled / divisor);
        }
        return roundsOnce(magnitudes);
    }

    private boolean roundsOnce(long magnitude) {
        return scale == 0 || (magnitude < EXACT_LIMIT && scale <= EXACT_POWERS);
    }
}
