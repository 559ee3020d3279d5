package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.FixedVector;

/** The kernels that read or change the sign of any number. */
final class Signs {
    private Signs() {}

    static Kernel negate(CallSite call) {
        return call.result().isFloating() ? Kernels.mapDouble(value -> -value) : negateExact(call, false);
    }

    static Kernel abs(CallSite call) {
        return call.result().isFloating() ? Kernels.mapDouble(Math::abs) : negateExact(call, true);
    }

    static Kernel sign(CallSite call) {
        if (call.type(0).isFloating()) {
            return Kernels.mapLong(bits -> (long) Math.signum(Double.longBitsToDouble(bits)));
        }
        return Kernels.longPerRow((arguments, row) -> {
            var numbers = (FixedVector) arguments[0];
            return Integer.signum(OrderKeys.compare(numbers.high(row), numbers.values()[row], 0, 0));
        });
    }

    private static Kernel negateExact(CallSite call, boolean onlyNegatives) {
        DataType type = call.result();
        var value = new DecimalRegister();
        return (arguments, selection, result) -> {
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                value.load((FixedVector) arguments[0], rows[i]);
                if (!onlyNegatives || value.high() < 0) {
                    value.negate();
                }
                if (type.isInteger() && !ExactNumbers.fits(value.high(), value.low(), type)) {
                    throw KernelErrors.overflow(
                            Int128.toBigInteger(value.high(), value.low()).toString(), type);
                }
                value.store((FixedVector) result, rows[i]);
            }
        };
    }
}
