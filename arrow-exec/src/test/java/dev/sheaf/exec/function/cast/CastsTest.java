package dev.sheaf.exec.function.cast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.function.EdgeValues;
import dev.sheaf.exec.function.KernelRun;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What planners assume of a cast must hold for every pair of types. */
class CastsTest {
    static Stream<Arguments> pairs() {
        return EdgeValues.types().stream()
                .flatMap(from -> EdgeValues.types().stream()
                        .filter(to -> Casts.exists(from, to))
                        .map(to -> Arguments.of(from, to)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void keepsItsPromises(DataType from, DataType to) {
        KernelRun strict = KernelRun.cast(from, to, false);
        List<Scalar> values = EdgeValues.of(from);
        List<Scalar> results = KernelRun.cast(from, to, true)
                .rows(values.stream().map(List::of).toList(), 2);
        for (int i = 0; i < values.size(); i++) {
            Scalar result = results.get(i);
            assertThat(strict.attempt(List.of(values.get(i))))
                    .isEqualTo(hasFailed(values.get(i), result) ? null : result);
            if (Casts.keepsBits(from, to)) {
                assertThat(result.low()).isEqualTo(values.get(i).low());
            }
            if (Casts.isLossless(from, to) && i > 0) {
                assertThat(Integer.signum(result.compareTo(results.get(i - 1))))
                        .isEqualTo(Integer.signum(values.get(i).compareTo(values.get(i - 1))));
            }
        }
        if (!strict.function().canFail(strict.call())) {
            assertThat(results).noneMatch(Scalar::isNull);
        }
        if (strict.function().order(strict.call(), 0) == Monotonicity.INCREASING) {
            assertThat(results.stream().filter(result -> !result.isNull()).toList())
                    .isSorted();
        }
    }

    /** TRY_CAST of a list makes NULL only the elements that fail. */
    private static boolean hasFailed(Scalar value, Scalar result) {
        if (value.isNull() || result.isNull()) {
            return !value.isNull();
        }
        return value.type().kind() == TypeKind.LIST
                && result.type().kind() == TypeKind.LIST
                && IntStream.range(0, value.elements().size())
                        .anyMatch(i -> hasFailed(
                                value.elements().get(i), result.elements().get(i)));
    }

    @Test
    void textConvertsBackToTheSameValue() {
        for (DataType type : EdgeValues.types()) {
            for (Scalar value : EdgeValues.of(type)) {
                assertThat(KernelRun.cast(KernelRun.cast(value, DataType.VARCHAR), type))
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void anErrorQuotesTheValue() {
        assertThatThrownBy(() -> KernelRun.cast(Scalar.ofText("2023-02-29"), DataType.DATE))
                .hasMessage("Cannot convert '2023-02-29' to DATE: invalid or out of range");
        assertThatThrownBy(() -> KernelRun.cast(Scalar.ofLong(DataType.INTEGER, 300), DataType.TINYINT))
                .hasMessage("Overflow: 300 is out of range for TINYINT");
    }

    @Test
    void wideningIsLossless() {
        assertThat(Casts.isLossless(DataType.DATE, DataType.TIMESTAMP)).isTrue();
        assertThat(Casts.isLossless(DataType.INTEGER, DataType.decimal(12, 2))).isTrue();
        assertThat(Casts.isLossless(DataType.BIGINT, DataType.DOUBLE)).isFalse();
        assertThat(Casts.keepsBits(DataType.decimal(15, 2), DataType.decimal(38, 2)))
                .isTrue();
    }
}
