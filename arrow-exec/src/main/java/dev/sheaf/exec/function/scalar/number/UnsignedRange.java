package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import java.util.List;

/** The check that ends a cast to an unsigned type, whose values a wider signed type holds. */
public final class UnsignedRange {
    private UnsignedRange() {}

    public static List<Overload> functions() {
        return List.of(function(
                        "check_unsigned",
                        "The whole number itself, or an error if an unsigned integer of that many bits cannot hold it.")
                .takes(
                        Parameter.family(
                                "whole",
                                type -> type.isInteger() || (type.isDecimal() && type.scale() == 0),
                                DataType.BIGINT),
                        Parameter.of(DataType.INTEGER))
                .returnsTypeOf(0)
                .increasingIn(0)
                .kernel(Kernels.perRow((arguments, row, result) -> {
                    var numbers = (FixedVector) arguments[0];
                    long high = numbers.high(row);
                    long low = numbers.values()[row];
                    long bits = Kernels.longs(arguments[1])[row];
                    int used = high == 0
                            ? Long.SIZE - Long.numberOfLeadingZeros(low)
                            : 2 * Long.SIZE - Long.numberOfLeadingZeros(high);
                    if (high < 0 || used > bits) {
                        throw new SheafException(
                                SqlState.OUT_OF_RANGE,
                                Int128.toBigInteger(high, low) + " is out of range for an unsigned integer of " + bits
                                        + " bits");
                    }
                    ((FixedVector) result).set(row, high, low);
                })));
    }
}
