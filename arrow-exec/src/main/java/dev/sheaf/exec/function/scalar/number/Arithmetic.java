package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.kernel.Kernels.combineLongs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_INTEGER;
import static dev.sheaf.exec.function.scalar.Parameter.NUMBER;
import static dev.sheaf.exec.type.DataType.BIGINT;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators on numbers. */
public final class Arithmetic {
    private Arithmetic() {}

    public static List<Overload> operators() {
        return List.of(
                function("+", "The sum.")
                        .typed(NumberTyping.SUM)
                        .failsIf(Arithmetic::sumCanFail)
                        .ordered((call, argument) -> shiftOrder(call, argument, 1))
                        .kernelFor(ArithmeticOperator.ADD::kernel),
                function("-", "The difference.")
                        .typed(NumberTyping.SUM)
                        .failsIf(Arithmetic::sumCanFail)
                        .ordered((call, argument) -> shiftOrder(call, argument, argument == 0 ? 1 : -1))
                        .kernelFor(ArithmeticOperator.SUBTRACT::kernel),
                function("*", "The product.")
                        .typed(NumberTyping.PRODUCT)
                        .failsIf(call -> exceeds(call, NumberTyping.productDigits(call.type(0), call.type(1))))
                        .ordered((call, argument) -> order(call, signOf(call.constant(1 - argument))))
                        .kernelFor(ArithmeticOperator.MULTIPLY::kernel),
                function("/", "The quotient, truncated if both sides are integers.")
                        .typed(NumberTyping.QUOTIENT)
                        .failsIf(Arithmetic::quotientCanFail)
                        .ordered((call, argument) -> order(call, argument == 0 ? signOf(call.constant(1)) : 0))
                        .kernelFor(ArithmeticOperator.DIVIDE::kernel),
                function("%", "The remainder, with the sign of the dividend.")
                        .alias("mod")
                        .typed(NumberTyping.REMAINDER)
                        .failsIf(call -> signOf(call.constant(1)) == 0)
                        .kernelFor(ArithmeticOperator.REMAINDER::kernel),
                function("+", "The number itself.")
                        .takes(NUMBER)
                        .returnsTypeOf(0)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("-", "The negation.")
                        .takes(NUMBER)
                        .returnsTypeOf(0)
                        .failsIf(call -> call.result().isInteger())
                        .ordered((call, _) -> order(call, -1))
                        .kernelFor(Signs::negate));
    }

    public static List<Overload> bitOperators() {
        return List.of(
                function("&", "Bitwise and.")
                        .typed(NumberTyping.INTEGERS)
                        .neverFails()
                        .kernel(combineLongs((left, right) -> left & right)),
                function("|", "Bitwise or.")
                        .typed(NumberTyping.INTEGERS)
                        .neverFails()
                        .kernel(combineLongs((left, right) -> left | right)),
                function("#", "Bitwise exclusive or.")
                        .alias("xor")
                        .typed(NumberTyping.INTEGERS)
                        .neverFails()
                        .kernel(combineLongs((left, right) -> left ^ right)),
                function("~", "Bitwise not.")
                        .takes(ANY_INTEGER)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernel(mapLong(value -> ~value)),
                function("<<", "Shifts left. Losing a bit is an overflow.")
                        .takes(ANY_INTEGER)
                        .takes(BIGINT)
                        .returnsTypeOf(0)
                        .kernelFor(call -> combineLongs((value, bits) -> shiftLeft(value, bits, call.result()))),
                function(">>", "Shifts right, keeping the sign.")
                        .takes(ANY_INTEGER)
                        .takes(BIGINT)
                        .returnsTypeOf(0)
                        .failsIf(call -> !call.isConstant(1, bits -> bits >= 0))
                        .increasingIn(0)
                        .kernel(combineLongs((value, bits) -> value >> Math.min(distance(bits), Long.SIZE - 1))));
    }

    private static long shiftLeft(long value, long bits, DataType type) {
        long shifted = distance(bits) < Long.SIZE ? value << bits : 0;
        if (shifted >> bits != value || !ExactNumbers.fitsInteger(shifted, type)) {
            throw KernelErrors.overflow(value + " << " + bits, type);
        }
        return shifted;
    }

    private static long distance(long bits) {
        if (bits < 0) {
            throw KernelErrors.data("Cannot shift by a negative number of bits: " + bits);
        }
        return bits;
    }

    private static boolean sumCanFail(CallSite call) {
        return exceeds(call, NumberTyping.sumDigits(call.type(0), call.type(1)));
    }

    private static boolean quotientCanFail(CallSite call) {
        Scalar divisor = call.constant(1);
        if (divisor == null || signOf(divisor) == 0) {
            return true;
        }
        if (call.result().isFloating()) {
            return divisor.type().isFloating() && Math.abs(divisor.asDouble()) < 1;
        }
        return call.result().isInteger()
                ? divisor.low() == -1
                : exceeds(call, NumberTyping.quotientDigits(call.type(0), call.type(1)));
    }

    /** Only a decimal result grows with its operands, and that only up to 38 digits. */
    private static boolean exceeds(CallSite call, int wholeDigits) {
        return !call.result().isDecimal() || wholeDigits > ExactNumbers.wholeDigits(call.result());
    }

    /** Adding an infinity would turn the opposite one into NaN, so a float's other term must be known. */
    private static Monotonicity shiftOrder(CallSite call, int argument, int sign) {
        boolean isSafe = !call.result().isFloating() || signOf(call.constant(1 - argument)) != 0;
        return order(call, isSafe ? sign : 0);
    }

    /** NaN is the greatest float and stays NaN, so nothing reverses the order of floats. */
    private static Monotonicity order(CallSite call, int sign) {
        if (sign > 0) {
            return Monotonicity.INCREASING;
        }
        return sign < 0 && !call.result().isFloating() ? Monotonicity.DECREASING : Monotonicity.NONE;
    }

    /** The sign of a finite constant, and 0 for anything else. */
    private static int signOf(@Nullable Scalar constant) {
        if (constant == null || constant.isNull()) {
            return 0;
        }
        if (constant.type().isFloating()) {
            return Double.isFinite(constant.asDouble()) ? (int) Math.signum(constant.asDouble()) : 0;
        }
        return constant.asDecimal().signum();
    }
}
