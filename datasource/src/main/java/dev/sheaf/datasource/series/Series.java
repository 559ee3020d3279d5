package dev.sheaf.datasource.series;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.vector.Batch;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A finite, monotonic sequence of 64-bit values, which can be entered at any batch. */
sealed interface Series {
    /** Up to 2^64. */
    BigInteger count();

    /** The value at the unsigned {@code index}. */
    long get(long index);

    /** Writes {@code length} values, the first being the one at the unsigned {@code index}. */
    void fill(long index, long[] values, int length);

    /** Every value fits 64 bits, so wrapping arithmetic gives it even where {@code index * step} does not fit. */
    record Even(long start, long step, BigInteger count) implements Series {
        static Even until(long start, long stop, boolean inclusive, long step) {
            BigInteger span = BigInteger.valueOf(stop)
                    .subtract(BigInteger.valueOf(start))
                    .multiply(BigInteger.valueOf(Long.signum(step)))
                    .subtract(inclusive ? BigInteger.ZERO : BigInteger.ONE);
            BigInteger count = span.signum() < 0
                    ? BigInteger.ZERO
                    : span.divide(BigInteger.valueOf(step).abs()).add(BigInteger.ONE);
            return new Even(start, step, count);
        }

        @Override
        public long get(long index) {
            return start + index * step;
        }

        @Override
        public void fill(long index, long[] values, int length) {
            long first = get(index);
            for (int i = 0; i < length; i++) {
                values[i] = first + i * step;
            }
        }
    }

    /**
     * Timestamps some months, or some days of a zone, apart. As in PostgreSQL each step starts from the value before, so
     * January 31 is followed by February 28 and March 28. No formula gives a value, so the first of each batch is kept.
     */
    record Calendar(Interval step, TimeZone zone, List<Long> batchStarts, BigInteger count) implements Series {
        /** No part of {@code step} goes against {@code direction}. */
        static Calendar until(long start, long stop, boolean inclusive, Interval step, int direction, TimeZone zone) {
            List<Long> batchStarts = new ArrayList<>();
            long count = 0;
            OptionalLong value = OptionalLong.of(start);
            while (value.isPresent()
                    && (value.getAsLong() == stop ? inclusive : (value.getAsLong() < stop) == (direction > 0))) {
                Checkpoint.tick();
                if (count++ % Batch.CAPACITY == 0) {
                    batchStarts.add(value.getAsLong());
                }
                value = after(value.getAsLong(), step, zone);
            }
            return new Calendar(step, zone, batchStarts, BigInteger.valueOf(count));
        }

        /** Empty beyond the range of timestamps, which is beyond any stop too. */
        private static OptionalLong after(long timestamp, Interval step, TimeZone zone) {
            try {
                return OptionalLong.of(zone.step(timestamp, step));
            } catch (ArithmeticException _) {
                return OptionalLong.empty();
            }
        }

        @Override
        public long get(long index) {
            long value = batchStarts.get((int) (index / Batch.CAPACITY));
            for (long i = 0; i < index % Batch.CAPACITY; i++) {
                value = after(value, step, zone).orElseThrow();
            }
            return value;
        }

        @Override
        public void fill(long index, long[] values, int length) {
            values[0] = get(index);
            for (int i = 1; i < length; i++) {
                values[i] = after(values[i - 1], step, zone).orElseThrow();
            }
        }
    }
}
