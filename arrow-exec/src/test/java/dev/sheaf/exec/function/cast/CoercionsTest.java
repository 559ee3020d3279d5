package dev.sheaf.exec.function.cast;

import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.INTEGER;
import static dev.sheaf.exec.type.DataType.REAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.TIMESTAMP_NS;
import static dev.sheaf.exec.type.DataType.VARCHAR;
import static dev.sheaf.exec.type.DataType.decimal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CoercionsTest {
    @Test
    void numbersKeepTheirDigits() {
        assertThat(common(INTEGER, BIGINT)).isEqualTo(BIGINT);
        assertThat(common(INTEGER, decimal(4, 2))).isEqualTo(decimal(12, 2));
        assertThat(common(decimal(38, 0), decimal(3, 2))).isEqualTo(decimal(38, 2));
        assertThat(common(INTEGER, REAL)).isEqualTo(DOUBLE);
    }

    @Test
    void aConstantCountsWithItsOwnDigits() {
        assertThat(common(decimal(4, 2), Scalar.ofLong(INTEGER, 7))).isEqualTo(decimal(4, 2));
        assertThat(common(decimal(4, 2), Scalar.ofText("1.005"))).isEqualTo(decimal(5, 3));
        assertThat(common(REAL, Scalar.ofLong(decimal(2, 1), 11))).isEqualTo(REAL);
        assertThat(common(REAL, Scalar.ofLong(INTEGER, 16_777_217))).isEqualTo(DOUBLE);
    }

    @Test
    void onlyConstantTextTakesAnotherType() {
        assertThat(common(DATE, Scalar.ofText("2000-01-01"))).isEqualTo(DATE);
        assertThat(common(DATE, VARCHAR)).isNull();
        assertThat(common(DataType.NULL, Scalar.ofText("a"))).isEqualTo(VARCHAR);
    }

    @Test
    void pointsInTimeMeetInTheFinerType() {
        assertThat(common(DATE, TIMESTAMP)).isEqualTo(TIMESTAMP);
        assertThat(common(TIMESTAMPTZ, TIMESTAMP_NS)).isEqualTo(TIMESTAMP_NS);
    }

    @Test
    void narrowingIsImplicitOnlyForConstantsThatFit() {
        assertThat(Coercions.isImplicit(Argument.of(BIGINT), INTEGER)).isFalse();
        assertThat(Coercions.isImplicit(Argument.of(Scalar.ofLong(BIGINT, 5)), INTEGER))
                .isTrue();
        assertThat(Coercions.isImplicit(Argument.of(Scalar.ofText("1.5")), BIGINT))
                .isFalse();
    }

    private static @Nullable DataType common(DataType left, DataType right) {
        return Coercions.common(List.of(Argument.of(left), Argument.of(right)));
    }

    private static @Nullable DataType common(DataType left, Scalar right) {
        return Coercions.common(List.of(Argument.of(left), Argument.of(right)));
    }
}
