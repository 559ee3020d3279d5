package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * The DOUBLE nearest to a quotient of decimals. Dividing their DOUBLEs would round three times, and make 0.3 / 0.1 less
 * than 3.
 */
final class WideQuotient {
    /** A DOUBLE holds every integer below this. */
    private static final double EXACT_LIMIT = 0x1p53;

    private WideQuotient() {}

    static Kernel kernel(CallSite call) {
        int places = call.type(1).scale() - call.type(0).scale();
        double dividendFactor = Math.pow(10, Math.max(places, 0));
        double divisorFactor = Math.pow(10, Math.max(-places, 0));
        return Kernels.longPerRow((in, row) -> {
            double dividend = unscaled((FixedVector) in[0], row) * dividendFactor;
            double divisor = unscaled((FixedVector) in[1], row) * divisorFactor;
            if (divisor == 0) {
                throw KernelErrors.divisionByZero();
            }
            double quotient = Math.abs(dividend) < EXACT_LIMIT && Math.abs(divisor) < EXACT_LIMIT
                    ? dividend / divisor
                    : divide(
                            in[0].get(row, call.type(0)).asDecimal(),
                            in[1].get(row, call.type(1)).asDecimal());
            // Decimals have no negative zero.
            return Double.doubleToRawLongBits(quotient + 0.0);
        });
    }

    private static double unscaled(FixedVector decimals, int row) {
        long low = decimals.values()[row];
        return Int128.isNarrow(decimals.high(row), low) ? (double) low : Double.POSITIVE_INFINITY;
    }

    private static double divide(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, MathContext.DECIMAL128).doubleValue();
    }
}
