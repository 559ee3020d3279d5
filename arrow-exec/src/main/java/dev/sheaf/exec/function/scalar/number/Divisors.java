package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.kernel.Kernels.combineLongs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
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
                function("factorial", "The product of the integers from 1. It overflows above 20.")
                        .takes(BIGINT)
                        .returns(BIGINT)
                        .kernel(mapLong(Divisors::factorial)));
    }

    private static long greatestCommon(long left, long right) {
        return right == 0 ? Math.absExact(left) : greatestCommon(right, left % right);
    }

    private static long factorial(long number) {
        if (number < 0) {
            throw KernelErrors.data("The factorial of a negative number is undefined: " + number);
        }
        return LongStream.rangeClosed(2, number).reduce(1, Math::multiplyExact);
    }
}
