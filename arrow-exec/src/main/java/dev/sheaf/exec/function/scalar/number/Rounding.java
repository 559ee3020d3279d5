package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_INTEGER;
import static dev.sheaf.exec.function.scalar.Parameter.NUMBER;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The functions that drop a number's digits or its sign, and keep its kind of type. */
public final class Rounding {
    /** More places than any number has, either side of its point. */
    private static final int MAX_PLACES = 400;

    /** From here on, a DOUBLE has no fraction. */
    private static final double WHOLE_DOUBLES = 0x1p52;

    private Rounding() {}

    public static List<Overload> functions() {
        return List.of(
                function("abs", "The magnitude.")
                        .takes(NUMBER)
                        .returnsTypeOf(0)
                        .failsIf(call -> call.result().isInteger())
                        .kernelFor(Signs::abs),
                function("sign", "-1, 0 or 1.")
                        .alias("signum")
                        .takes(NUMBER)
                        .returns(DataType.INTEGER)
                        .neverFails()
                        .kernelFor(Signs::sign),
                rounding(function("floor", "Rounds down.").takes(NUMBER), RoundingMode.FLOOR),
                rounding(function("ceil", "Rounds up.").alias("ceiling").takes(NUMBER), RoundingMode.CEILING),
                rounding(
                        function("round", "Rounds to so many places, or none, with ties away from zero.")
                                .takes(NUMBER)
                                .optionally(ANY_INTEGER),
                        RoundingMode.HALF_UP),
                rounding(
                        function("round_even", "As `round`, with ties to the even digit.")
                                .alias("roundbankers")
                                .takes(NUMBER)
                                .optionally(ANY_INTEGER),
                        RoundingMode.HALF_EVEN),
                rounding(
                        function("trunc", "Rounds towards zero, to so many places or none.")
                                .takes(NUMBER)
                                .optionally(ANY_INTEGER),
                        RoundingMode.DOWN));
    }

    private static Overload rounding(Definition definition, RoundingMode mode) {
        return definition
                .returns("number", Rounding::resultType)
                .failsIf(call -> mode != RoundingMode.DOWN && !keepsWholeDigits(call))
                .increasingIn(0)
                .kernelFor(call -> call.result().isFloating() ? roundFloats(call, mode) : roundExact(call, mode));
    }

    /** A decimal loses the places that a constant says to drop, and gains a digit for the carry. */
    private static DataType resultType(List<Argument> arguments) {
        DataType type = arguments.getFirst().type();
        if (!type.isDecimal()) {
            return type;
        }
        Scalar places = arguments.size() == 1
                ? Scalar.ofLong(DataType.INTEGER, 0)
                : arguments.get(1).constant();
        int scale = places == null ? type.scale() : Math.clamp(places.low(), 0, type.scale());
        return ExactNumbers.cappedDecimal(ExactNumbers.wholeDigits(type) + 1, scale);
    }

    /** Whether only fractions are rounded, and the result has room for a carry out of them. */
    private static boolean keepsWholeDigits(CallSite call) {
        if (call.arguments().size() > 1 && !call.isConstant(1, places -> places >= 0)) {
            return false;
        }
        return !call.result().isDecimal()
                || ExactNumbers.wholeDigits(call.result()) > ExactNumbers.wholeDigits(call.type(0));
    }

    private static int places(FlatVector[] arguments, int row) {
        return arguments.length == 1 ? 0 : Math.clamp(Kernels.longs(arguments[1])[row], -MAX_PLACES, MAX_PLACES);
    }

    private static Kernel roundExact(CallSite call, RoundingMode mode) {
        int scale = call.type(0).scale();
        DataType type = call.result();
        if (mode == RoundingMode.HALF_EVEN) {
            return roundExactToEven(call);
        }
        var value = new DecimalRegister();
        return Kernels.perRow((arguments, row, result) -> {
            int places = Math.min(places(arguments, row), scale);
            value.load((FixedVector) arguments[0], row);
            value.scaleDown(scale - places, mode);
            if (!value.scaleUp(type.scale() - places) || !ExactNumbers.store(value, type, (FixedVector) result, row)) {
                throw KernelErrors.overflow(TextForms.format(arguments[0].get(row, call.type(0))) + " rounded", type);
            }
        });
    }

    /** A register divides in steps, and so cannot tell a tie from what is just above one. */
    private static Kernel roundExactToEven(CallSite call) {
        return Kernels.perRow((arguments, row, result) -> {
            BigDecimal value = arguments[0].get(row, call.type(0)).asDecimal();
            BigDecimal rounded = value.setScale(places(arguments, row), RoundingMode.HALF_EVEN);
            if (!ExactNumbers.store(rounded, call.result(), (FixedVector) result, row)) {
                throw KernelErrors.overflow(value.toPlainString() + " rounded", call.result());
            }
        });
    }

    private static Kernel roundFloats(CallSite call, RoundingMode mode) {
        boolean isReal = call.result().kind() == TypeKind.REAL;
        return Kernels.perRow((arguments, row, result) -> {
            double value = Kernels.doubleAt(arguments[0], row);
            double rounded = round(value, places(arguments, row), mode);
            rounded = isReal ? (float) rounded : rounded;
            if (Double.isInfinite(rounded) && Double.isFinite(value)) {
                throw KernelErrors.overflow(value + " rounded", call.result());
            }
            ((FixedVector) result).setDouble(row, rounded);
        });
    }

    private static double round(double value, int places, RoundingMode mode) {
        if (places == 0 || !Double.isFinite(value)) {
            return round(value, mode);
        }
        double factor = Math.pow(10, Math.abs(places));
        if (places < 0) {
            return Double.isFinite(factor) ? round(value / factor, mode) * factor : 0;
        }
        return Math.abs(value * factor) < WHOLE_DOUBLES ? round(value * factor, mode) / factor : value;
    }

    private static double round(double value, RoundingMode mode) {
        double magnitude = Math.floor(Math.abs(value));
        return switch (mode) {
            case FLOOR -> Math.floor(value);
            case CEILING -> Math.ceil(value);
            case HALF_EVEN -> Math.rint(value);
            case HALF_UP -> Math.copySign(Math.abs(value) - magnitude >= 0.5 ? magnitude + 1 : magnitude, value);
            default -> Math.copySign(magnitude, value);
        };
    }
}
