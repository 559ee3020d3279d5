package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The last step of an average: a sum divided by its count. */
sealed interface Mean {
    /** Replaces the sum at {@code position} with its quotient by a positive {@code count}. */
    void divide(FixedVector sums, int position, long count);

    static Mean of(DataType input, DataType result) {
        if (input.isDecimal()) {
            return new OfDecimals(input, result, Math.powExact(10L, result.scale() - input.scale()));
        }
        if (input.isInteger()) {
            return new OfIntegers();
        }
        return input.isFloating() ? new OfFloats() : new OfIntervals();
    }

    record OfFloats() implements Mean {
        @Override
        public void divide(FixedVector sums, int position, long count) {
            sums.setDouble(position, sums.getDouble(position) / (double) count);
        }
    }

    record OfIntegers() implements Mean {
        @Override
        public void divide(FixedVector sums, int position, long count) {
            long low = sums.values()[position];
            double sum = sums.high(position) == low >> 63
                    ? (double) low
                    : sums.get(position, DataType.BIGINT).asDecimal().doubleValue();
            long bits = Double.doubleToRawLongBits(sum / (double) count);
            sums.set(position, bits >> 63, bits);
        }
    }

    /** {@code factor} is the power of ten between the two scales. */
    record OfDecimals(DataType input, DataType result, long factor) implements Mean {
        @Override
        public void divide(FixedVector sums, int position, long count) {
            long sum = sums.values()[position];
            if (sums.high(position) != sum >> 63 || count > Long.MAX_VALUE / 2 / factor) {
                divideWide(sums, position, count);
                return;
            }
            // The whole part and the remainder are scaled apart, since only the first can need 128 bits.
            long whole = sum / count;
            long remainder = sum % count * factor;
            long fraction = (remainder + Long.signum(remainder) * (count / 2)) / count;
            long scaled = whole * factor;
            long high = Int128.addHigh(Math.multiplyHigh(whole, factor), scaled, fraction >> 63, fraction);
            sums.set(position, high, scaled + fraction);
        }

        private void divideWide(FixedVector sums, int position, long count) {
            BigDecimal mean = sums.get(position, input)
                    .asDecimal()
                    .divide(BigDecimal.valueOf(count), result.scale(), RoundingMode.HALF_UP);
            if (mean.precision() > result.precision()) {
                throw ExactResults.overflow("avg", result);
            }
            sums.set(position, Scalar.ofUnscaled(result, mean.unscaledValue()));
        }
    }

    /** As in PostgreSQL, what is left of the months becomes days, and what is left of the days becomes time. */
    record OfIntervals() implements Mean {
        @Override
        public void divide(FixedVector sums, int position, long count) {
            Interval sum = Interval.fromBits(sums.high(position), sums.values()[position]);
            long days = sum.days() + sum.months() % count * Interval.DAYS_PER_MONTH;
            long micros = BigDecimal.valueOf(days % count)
                    .multiply(BigDecimal.valueOf(Interval.MICROS_PER_DAY))
                    .add(BigDecimal.valueOf(sum.micros()))
                    .divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP)
                    .longValueExact();
            sums.set(position, Interval.highBits((int) (sum.months() / count), (int) (days / count)), micros);
        }
    }
}
