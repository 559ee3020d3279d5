package dev.sheaf.physical.window;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * The edge of a RANGE frame at an offset: where the sort key passes the row's own key plus a distance. It walks there
 * from the previous row's edge, so a partition costs about one pass.
 *
 * <p>The target is kept as a 128-bit key of {@link FixedKeys}, so it may lie beyond the key's type without overflowing.
 * A distance finer than the key is rounded toward the frame: over integers, 1.5 PRECEDING starts 1 before. A NULL is at
 * no distance from any value, and its frame is bounded by its peers.
 */
final class RangeEdge implements FrameEdge {
    private static final BigDecimal MICROS_PER_DAY = BigDecimal.valueOf(Interval.MICROS_PER_DAY);
    private static final BigInteger FARTHEST = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

    private final boolean isEnd;
    private final Runs partitions;
    private final Runs peers;
    private final int[] order;
    private final SortColumn key;
    private final DataType type;
    private final FixedVector keys;

    /** Signed, and as bits of the key's type, without the months of a calendar distance. */
    private final Scalar distance;

    private final long months;

    /** The days of a calendar distance in a zone other than UTC, which {@link #distance} then leaves out. */
    private final long days;

    private final TimeZone zone;
    private long targetHigh;
    private long targetLow;
    private int edge;

    RangeEdge(WindowFrame.Offset offset, boolean isEnd, Partitions input) {
        this.isEnd = isEnd;
        this.partitions = input.extents();
        this.peers = input.peers();
        this.order = input.order();
        this.key = input.orderBy().getFirst();
        this.type = key.type();
        this.keys = (FixedVector) input.buffer().column(key.index());
        int sign = offset.preceding() == key.descending() ? 1 : -1;
        Scalar written = offset.distance();
        boolean byCalendar = Timeline.isPoint(type) && written.type().equals(DataType.INTERVAL);
        this.months = byCalendar ? (long) sign * Interval.monthsOf(written.high()) : 0;
        this.zone = offset.zone();
        this.days = zone.isUtc() ? 0 : (long) sign * Interval.daysOf(written.high());
        Scalar elapsed = zone.isUtc() ? written : Scalar.ofBits(DataType.INTERVAL, 0, written.low());
        this.distance =
                distance(elapsed, sign, type, isEnd == key.descending() ? RoundingMode.CEILING : RoundingMode.FLOOR);
    }

    private static Scalar distance(Scalar written, int sign, DataType key, RoundingMode inward) {
        if (key.isFloating()) {
            return Scalar.ofDouble(DataType.DOUBLE, sign * written.asDouble());
        }
        BigInteger units = inUnitsOf(key, written)
                .multiply(BigDecimal.valueOf(sign))
                .setScale(0, inward)
                .toBigInteger();
        if (key.equals(DataType.INTERVAL)) {
            BigInteger day = MICROS_PER_DAY.toBigInteger();
            BigInteger micros = units.mod(day);
            return Scalar.ofBits(key, units.subtract(micros).divide(day).longValue(), micros.longValue());
        }
        return Scalar.ofUnscaled(key, units.min(FARTHEST).max(FARTHEST.negate()));
    }

    private static BigDecimal inUnitsOf(DataType key, Scalar written) {
        if (!written.type().equals(DataType.INTERVAL)) {
            BigDecimal exact = written.type().isFloating()
                    ? BigDecimal.valueOf(Math.min(written.asDouble(), Double.MAX_VALUE))
                    : written.asDecimal();
            return exact.movePointRight(key.scale());
        }
        long days =
                Timeline.isPoint(key) ? Interval.daysOf(written.high()) : OrderKeys.highOfInterval(written.high(), 0);
        BigDecimal micros = BigDecimal.valueOf(days).multiply(MICROS_PER_DAY).add(BigDecimal.valueOf(written.low()));
        return Timeline.isPoint(key)
                ? micros.multiply(BigDecimal.valueOf(Timeline.ticksPerDay(key)))
                        .divide(MICROS_PER_DAY, MathContext.DECIMAL128)
                : micros;
    }

    @Override
    public void locate(int first, int count, int[] edges) {
        for (int i = 0; i < count; i++) {
            int position = first + i;
            if (keys.isNull(order[position])) {
                edge = isEnd ? peers.end(position) : peers.start(position);
            } else if (i == 0 || peers.start(position) == position) {
                aimFrom(order[position]);
                walk(partitions.start(position), partitions.end(position));
            }
            edges[i] = edge;
        }
    }

    private void aimFrom(int row) {
        if (type.isFloating()) {
            aimFromFloat(keys.getDouble(row));
            return;
        }
        targetHigh = FixedKeys.high(keys, row, type);
        targetLow = FixedKeys.low(keys, row, type);
        if (type.kind() == TypeKind.INTERVAL) {
            long micros = targetLow + distance.low();
            targetHigh += distance.high() + micros / Interval.MICROS_PER_DAY;
            targetLow = micros % Interval.MICROS_PER_DAY;
            return;
        }
        if (!zone.isUtc()) {
            aimInZone();
        } else if (months != 0) {
            long ticksPerDay = Timeline.ticksPerDay(type);
            long day = Math.floorDiv(targetLow, ticksPerDay);
            long moved = CivilCalendar.addMonths(day, months) - day;
            moveTarget(Math.multiplyHigh(moved, ticksPerDay), moved * ticksPerDay);
        }
        moveTarget(distance.high(), distance.low());
    }

    private void aimInZone() {
        try {
            targetLow = zone.add(targetLow, months, days, 0);
            targetHigh = targetLow >> 63;
        } catch (ArithmeticException _) {
            // It lies beyond every key.
            targetHigh = months * Interval.DAYS_PER_MONTH + days > 0 ? 2 : -2;
        }
    }

    private void aimFromFloat(double value) {
        double sum = value + distance.asDouble();
        // An infinite distance reaches from one infinity to the other.
        double target = Double.isNaN(sum) && !Double.isNaN(value) ? distance.asDouble() : sum;
        targetLow =
                OrderKeys.ofDouble(Double.doubleToRawLongBits(type.kind() == TypeKind.REAL ? (float) target : target));
        targetHigh = targetLow >> 63;
    }

    /** Adds 128 bits, and stops beyond every key where the sum overflows. */
    private void moveTarget(long high, long low) {
        long sumLow = targetLow + low;
        long sumHigh = targetHigh + high + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
        boolean overflows = ((targetHigh ^ sumHigh) & (high ^ sumHigh)) < 0;
        targetHigh = overflows ? Long.MAX_VALUE ^ (high >> 63) : sumHigh;
        targetLow = sumLow;
    }

    private void walk(int from, int to) {
        edge = Math.clamp(edge, from, to);
        while (edge > from && !liesBeforeEdge(edge - 1)) {
            edge--;
        }
        while (edge < to && liesBeforeEdge(edge)) {
            edge++;
        }
    }

    private boolean liesBeforeEdge(int position) {
        int row = order[position];
        if (keys.isNull(row)) {
            return key.nullsFirst();
        }
        int side = OrderKeys.compare(
                FixedKeys.high(keys, row, type), FixedKeys.low(keys, row, type), targetHigh, targetLow);
        return side == 0 ? isEnd : (side < 0) != key.descending();
    }
}
