package dev.sheaf.exec.function.scalar.number;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.KernelRun;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random batches of integers and decimals, narrow, wide and mixed, against BigDecimal. */
class ExactArithmeticTest {
    private static final List<DataType> INTEGERS = List.of(DataType.SMALLINT, DataType.INTEGER, DataType.BIGINT);

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*", "/", "%"})
    void agreesWithBigDecimal(String symbol) {
        for (int trial = 0; trial < 1500; trial++) {
            KernelRun run = resolve(symbol, randomType(), randomType());
            int bits = 1 + random.nextInt(random.nextBoolean() ? 64 : 127);
            List<List<Scalar>> rows = new ArrayList<>();
            List<Scalar> expected = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                List<Scalar> row = List.of(
                        randomValue(run.call().type(0), bits),
                        randomValue(run.call().type(1), bits));
                Scalar result = reference(
                        symbol,
                        row.get(0).asDecimal(),
                        row.get(1).asDecimal(),
                        run.call().result());
                if (result == null) {
                    assertThat(run.attempt(row)).as("%s of %s", run.call(), row).isNull();
                    assertThat(run.function().canFail(run.call()))
                            .as("%s of %s", run.call(), row)
                            .isTrue();
                } else {
                    rows.add(row);
                    expected.add(result);
                }
            }
            assertThat(run.rows(rows, 1 + random.nextInt(2)))
                    .as("%s of %s", run.call(), rows)
                    .isEqualTo(expected);
        }
    }

    @Test
    void aProductOfNarrowDecimalsCannotFail() {
        KernelRun run = resolve("*", DataType.decimal(15, 2), DataType.decimal(16, 2));
        assertThat(run.call().result()).isEqualTo(DataType.decimal(31, 4));
        assertThat(run.function().canFail(run.call())).isFalse();
    }

    @Test
    void anUnselectedRowRaisesNoError() {
        KernelRun run = resolve("*", DataType.BIGINT, DataType.BIGINT);
        Scalar three = Scalar.ofLong(DataType.BIGINT, 3);
        assertThat(run.rows(Collections.nCopies(50, List.of(three, three)), 2))
                .containsOnly(Scalar.ofLong(DataType.BIGINT, 9));
    }

    private static KernelRun resolve(String symbol, DataType left, DataType right) {
        Resolved<ScalarFunction> resolved =
                FunctionRegistry.builtIn().resolveScalar(symbol, List.of(Argument.of(left), Argument.of(right)));
        return KernelRun.of(resolved.function(), resolved.signature());
    }

    private DataType randomType() {
        int precision = 1 + random.nextInt(DataType.MAX_PRECISION);
        return random.nextInt(3) == 0
                ? INTEGERS.get(random.nextInt(INTEGERS.size()))
                : DataType.decimal(precision, random.nextInt(precision + 1));
    }

    /** Whatever exceeds the type becomes its extreme. */
    private Scalar randomValue(DataType type, int bits) {
        BigInteger magnitude =
                new BigInteger(bits, random).shiftRight(random.nextInt(4) == 0 ? random.nextInt(bits) : 0);
        BigInteger value = random.nextBoolean() ? magnitude : magnitude.negate();
        return Scalar.ofUnscaled(type, value.min(greatest(type)).max(least(type)));
    }

    private static BigInteger greatest(DataType type) {
        return type.isInteger()
                ? BigInteger.valueOf(ExactNumbers.maximum(type))
                : BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    }

    private static BigInteger least(DataType type) {
        return type.isInteger() ? greatest(type).not() : greatest(type).negate();
    }

    private static @Nullable Scalar reference(String symbol, BigDecimal left, BigDecimal right, DataType type) {
        if (right.signum() == 0 && (symbol.equals("/") || symbol.equals("%"))) {
            return null;
        }
        if (type.isFloating()) {
            return Scalar.ofDouble(
                    type, left.divide(right, 200, RoundingMode.HALF_EVEN).doubleValue());
        }
        RoundingMode mode = type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
        BigDecimal exact = switch (symbol) {
            case "+" -> left.add(right);
            case "-" -> left.subtract(right);
            case "*" -> left.multiply(right);
            case "/" -> left.divide(right, type.scale(), mode);
            default -> left.remainder(right);
        };
        BigInteger unscaled = exact.setScale(type.scale(), mode).unscaledValue();
        boolean fits = unscaled.compareTo(least(type)) >= 0 && unscaled.compareTo(greatest(type)) <= 0;
        return fits ? Scalar.ofUnscaled(type, unscaled) : null;
    }
}
