package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.math.RoundingMode;

/** Between integers and decimals. Dropped digits round half away from zero. */
final class ExactToExact implements RowCast {
    private final DataType to;
    private final int addedDigits;
    private final DecimalRegister value = new DecimalRegister();

    ExactToExact(DataType from, DataType to) {
        this.to = to;
        addedDigits = to.scale() - from.scale();
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        value.load((FixedVector) source, row);
        if (addedDigits < 0) {
            value.scaleDown(-addedDigits, RoundingMode.HALF_UP);
        } else if (!value.scaleUp(addedDigits)) {
            return false;
        }
        return ExactNumbers.store(value, to, (FixedVector) result, row);
    }

    /** Multiplies in 64 bits, and checks once that the largest magnitude was small enough. */
    @Override
    public boolean convertAll(FlatVector source, Selection selection, FlatVector result) {
        if (((FixedVector) source).isWide() || addedDigits < 0 || addedDigits > DataType.MAX_NARROW_PRECISION) {
            return false;
        }
        long factor = Int128.powerOfTenLow(addedDigits);
        long[] values = Kernels.longs(source);
        long[] results = Kernels.longs(result);
        int[] rows = selection.rows();
        long magnitudes = 0;
        for (int i = 0; i < selection.count(); i++) {
            long unscaled = values[rows[i]];
            magnitudes |= unscaled ^ (unscaled >> 63);
            results[rows[i]] = unscaled * factor;
        }
        return magnitudes < ExactNumbers.narrowMaximum(to) / factor;
    }
}
