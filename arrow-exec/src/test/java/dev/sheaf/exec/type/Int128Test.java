package dev.sheaf.exec.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import org.junit.jupiter.api.Test;

class Int128Test {
    /** Of every length, and often all ones or all zeros in a half word, where carries go wrong. */
    @Provide
    Arbitrary<BigInteger> values() {
        Arbitrary<Long> half = Arbitraries.oneOf(
                Arbitraries.of(0L, 1L, 0x7FFF_FFFFL, 0x8000_0000L, 0xFFFF_FFFFL),
                Arbitraries.longs().between(0, 0xFFFF_FFFFL).withDistribution(RandomDistribution.uniform()));
        Arbitrary<Long> word = Combinators.combine(half, half).as((top, bottom) -> (top << 32) | bottom);
        return Combinators.combine(word, word, Arbitraries.integers().between(0, 127))
                .as((high, low, shift) -> Int128.toBigInteger(high, low).shiftRight(shift));
    }

    @Property(tries = 3000, edgeCases = EdgeCasesMode.NONE)
    void addsAndNegates(@ForAll("values") BigInteger left, @ForAll("values") BigInteger right) {
        BigInteger sum = left.add(right);
        long high = Int128.addHigh(high(left), left.longValue(), high(right), right.longValue());
        assertThat(high).isEqualTo(high(sum));
        assertThat(Int128.addOverflowed(high(left), high(right), high)).isEqualTo(sum.bitLength() > 127);
        assertThat(Int128.negateHigh(high(left), left.longValue())).isEqualTo(high(left.negate()));
    }

    @Property(tries = 3000, edgeCases = EdgeCasesMode.NONE)
    void multiplies(@ForAll("values") BigInteger left, @ForAll("values") BigInteger right) {
        BigInteger product = left.multiply(right);
        assertThat(Int128.multiplyHigh(high(left), left.longValue(), high(right), right.longValue()))
                .isEqualTo(high(product));
        assertThat(Int128.multiplyOverflows(high(left), left.longValue(), high(right), right.longValue()))
                .isEqualTo(product.abs().bitLength() > 127);
    }

    @Property(tries = 3000, edgeCases = EdgeCasesMode.NONE)
    void divides(@ForAll("values") BigInteger first, @ForAll("values") BigInteger second) {
        BigInteger divisor = second.mod(BigInteger.ONE.shiftLeft(Long.SIZE)).max(BigInteger.ONE);
        BigInteger dividend = first.mod(divisor.shiftLeft(Long.SIZE));
        assertThat(Int128.divideUnsigned(high(dividend), dividend.longValue(), divisor.longValue()))
                .isEqualTo(dividend.divide(divisor).longValue());
    }

    @Test
    void precisionEndsAtEachPowerOfTen() {
        for (int digits = 1; digits <= DataType.MAX_PRECISION; digits++) {
            BigInteger power = BigInteger.TEN.pow(digits);
            BigInteger nines = power.subtract(BigInteger.ONE);
            for (BigInteger value : List.of(power, power.negate(), nines, nines.negate())) {
                assertThat(Int128.fitsPrecision(high(value), value.longValue(), digits))
                        .isEqualTo(value.abs().equals(nines));
            }
        }
        assertThat(Int128.fitsPrecision(Long.MIN_VALUE, 0, DataType.MAX_PRECISION))
                .isFalse();
    }

    private static long high(BigInteger value) {
        return value.shiftRight(Long.SIZE).longValue();
    }
}
