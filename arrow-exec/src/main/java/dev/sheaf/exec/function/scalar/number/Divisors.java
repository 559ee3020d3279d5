package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.kernel.Kernels.combineLongs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.LongStream;

/** The functions of divisors and products of integers. */
public final class Divisors {
    private Divisors() {}

    public static List<Overload> functions() {
        return List.of(
                function("gcd", "The greatest common divisor, which is never negative.")
                        .alias("greatest_common_divisor")
                        .takes(BIGINT, BIGINT)
                        .returns(BIGINT)
                        .kernel(combineLongs(Divisors::greatestCommon)),
                function("lcm", "The least common multiple, which is never negative.")
                        .alias("least_common_multiple")
                        .takes(BIGINT, BIGINT)
                        .returns(BIGINT)
                        .kernel(combineLongs((left, right) -> left == 0
                                ? 0
                                : Math.absExact(Math.multiplyExact(left / greatestCommon(left, right), right)))),
                function("binom", "The number of ways to choose the second number of things from the first.")
                        .takes(BIGINT, BIGINT)
                        .returns(BIGINT)
                        .kernel(combineLongs(Divisors::binomial)),
                function("bit_count", "The number of bits that are set, within the width of its type.")
                        .takes(Parameter.ANY_INTEGER)
                        .returns(DataType.TINYINT)
                        .neverFails()
                        .kernelFor(call -> {
                            int unused = Long.SIZE - width(call.type(0));
                            return mapLong(bits -> Long.bitCount(bits << unused));
                        }),
                function("factorial", "The product of the integers from 1. It overflows above 20.")
                        .takes(BIGINT)
                        .returns(BIGINT)
                        .kernel(mapLong(Divisors::factorial)));
    }

    private static long greatestCommon(long left, long right) {
        return right == 0 ? Math.absExact(left) : greatestCommon(right, left % right);
    }

    private static int width(DataType integer) {
        return switch (integer.kind()) {
            case TINYINT -> Byte.SIZE;
            case SMALLINT -> Short.SIZE;
            case INTEGER -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    private static long binomial(long all, long chosen) {
        if (all < 0 || chosen < 0) {
            throw KernelErrors.data("binom is undefined for a negative number");
        }
        long ways = chosen > all ? 0 : 1;
        for (long i = 1; i <= Math.min(chosen, all - chosen); i++) {
            long common = greatestCommon(ways, i);
            ways = Math.multiplyExact(ways / common, (all - i + 1) / (i / common));
        }
        return ways;
    }

    private static long factorial(long number) {
        if (number < 0) {
            throw KernelErrors.data("The factorial of a negative number is undefined: " + number);
        }
        return LongStream.rangeClosed(2, number).reduce(1, Math::multiplyExact);
    }
}
