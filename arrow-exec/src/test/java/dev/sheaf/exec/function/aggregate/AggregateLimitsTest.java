package dev.sheaf.exec.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Aggregates at the edges of their representations. */
class AggregateLimitsTest {
    private static final DataType WIDEST = DataType.decimal(38, 0);

    @Test
    void fullBatchesSumExactlyAroundEveryPowerOfTwo() {
        for (int exponent = 0; exponent < Long.SIZE; exponent++) {
            long power = 1L << exponent;
            for (long value : new long[] {power - 1, power, -power, -power - 1}) {
                Scalar addend = Scalar.ofLong(DataType.BIGINT, value);
                assertThat(AggregateRun.over("sum", Batch.CAPACITY, addend, addend)
                                .asDecimal())
                        .isEqualTo(addend.asDecimal().multiply(BigDecimal.valueOf(2L * Batch.CAPACITY)));
            }
        }
    }

    @Test
    void aSumOfMoreThan38DigitsIsAnError() {
        Scalar half = Scalar.ofUnscaled(WIDEST, new BigInteger("-5" + "0".repeat(37)));
        assertThat(AggregateRun.over("sum", 1, half, Scalar.ofLong(WIDEST, 1), half)
                        .asDecimal())
                .isEqualTo(new BigDecimal("-" + "9".repeat(38)));
        for (int times : new int[] {2, 7}) {
            assertThatThrownBy(() -> AggregateRun.over("sum", times, half))
                    .isInstanceOf(SheafException.class)
                    .hasMessageStartingWith("Overflow");
        }
    }

    @Test
    void anIntervalSumThatOverflowsIsAnError() {
        assertThatThrownBy(() -> AggregateRun.over("sum", 2, Scalar.ofInterval(new Interval(Integer.MAX_VALUE, 0, 0))))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("INTERVAL");
    }

    @Test
    void aSumOfZerosIsNotNull() {
        assertThat(AggregateRun.over("sum", 1, Scalar.ofDouble(DataType.DOUBLE, -0.0))
                        .toObject())
                .isEqualTo(0.0);
        assertThat(AggregateRun.over("sum", 1, Scalar.ofLong(DataType.INTEGER, 0))
                        .toObject())
                .isEqualTo(0L);
    }

    @Test
    void aDecimalMeanRoundsHalfAwayFromZero() {
        Scalar zero = Scalar.ofLong(DataType.decimal(5, 0), 0);
        for (int sign : new int[] {1, -1}) {
            Scalar[] values = new Scalar[2048];
            Arrays.fill(values, zero);
            values[0] = Scalar.ofLong(zero.type(), sign);
            // 1 / 2048 is 0.00048828125.
            assertThat(AggregateRun.over("avg", 1, values).asDecimal())
                    .isEqualTo(BigDecimal.valueOf(sign * 4_882_813L, 10));
        }
    }

    @Test
    void varianceSurvivesALargeMean() {
        Scalar[] values = IntStream.of(4, 7, 13, 16)
                .mapToObj(offset -> Scalar.ofDouble(DataType.DOUBLE, 1e12 + offset))
                .toArray(Scalar[]::new);
        assertThat(AggregateRun.over("var_samp", 1, values).asDouble()).isEqualTo(30.0);
    }

    @Test
    void anEverGrowingMaximumLeavesNoGarbageBehind() {
        var run = new AggregateRun("max", List.of(Argument.of(DataType.VARCHAR)), 2);
        for (int length = 1; length <= 3000; length++) {
            Vector[] text = {new ConstantVector(Scalar.ofText("x".repeat(length)))};
            run.accumulator().add(new int[] {length < 10 ? 1 : 0}, text, Selection.first(1));
        }
        assertThat(run.results()).containsExactly(Scalar.ofText("x".repeat(3000)), Scalar.ofText("x".repeat(9)));
        assertThat(run.memoryHeld()).isLessThan(20_000);
    }
}
