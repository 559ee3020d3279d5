package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.vector.FixedVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Imports numbers, booleans and times: their bits in bulk, and then whatever change of unit or layout is needed. */
final class FixedImport implements ColumnImport {
    private static final int THOUSAND = 1000;
    private static final long MILLIS_PER_DAY = Interval.MICROS_PER_DAY / THOUSAND;

    private final Field field;
    private final DataType type;
    private final BufferReader buffers;
    private final FixedVector target;

    FixedImport(Field field, DataType type, MemoryReservation memory) {
        this.field = field;
        this.type = type;
        buffers = new BufferReader(memory);
        target = new FixedVector(0, memory);
    }

    @Override
    public FixedVector read(FieldVector source, Positions positions) {
        buffers.startWithNulls(source, positions, target);
        int width = ((BaseFixedWidthVector) source).getTypeWidth();
        if (type.equals(DataType.BOOLEAN)) {
            buffers.bits(source.getDataBuffer(), positions, target.values());
        } else if (width <= Long.BYTES || (width == ArrowLayout.WIDE && type.isDecimal())) {
            buffers.integers(source.getDataBuffer(), width, positions, target);
            convert(positions.count());
        } else {
            readWide(buffers.values(source.getDataBuffer(), width, positions), width, positions.count());
        }
        return target;
    }

    /** A Decimal256 of at most 38 digits lies in its first 16 bytes. An interval is months, days and nanoseconds. */
    private void readWide(ByteBuffer data, int width, int count) {
        for (int i = 0, at = 0; i < count; i++, at += width) {
            long second = data.getLong(at + Long.BYTES);
            if (type.isDecimal()) {
                target.set(i, second, data.getLong(at));
            } else {
                long high = Interval.highBits(data.getInt(at), data.getInt(at + Integer.BYTES));
                target.set(i, high, Math.floorDiv(second, THOUSAND));
            }
        }
    }

    private void convert(int count) {
        switch (ArrowTypes.storageType(field)) {
            case ArrowType.Int integer when !integer.getIsSigned() -> dropSigns(integer.getBitWidth(), count);
            case ArrowType.FloatingPoint floating
            when type.equals(DataType.REAL) ->
                widenFloats(floating.getPrecision() == FloatingPointPrecision.HALF, count);
            case ArrowType.Date date when date.getUnit() == DateUnit.MILLISECOND -> divide(MILLIS_PER_DAY, count);
            case ArrowType.Time time -> toMicros(time.getUnit(), count);
            case ArrowType.Timestamp stamp when !type.equals(DataType.TIMESTAMP_NS) -> toMicros(stamp.getUnit(), count);
            case ArrowType.Duration duration -> {
                toMicros(duration.getUnit(), count);
                Arrays.fill(target.widen(), 0, count, 0);
            }
            case ArrowType.Interval interval -> spreadIntervals(interval.getUnit() == IntervalUnit.YEAR_MONTH, count);
            default -> {}
        }
    }

    private void dropSigns(int bits, int count) {
        long[] values = target.values();
        long mask = -1L >>> (Long.SIZE - bits);
        for (int i = 0; i < count; i++) {
            target.set(i, 0, values[i] & mask);
        }
    }

    private void widenFloats(boolean half, int count) {
        long[] values = target.values();
        for (int i = 0; i < count; i++) {
            target.setDouble(i, half ? Float.float16ToFloat((short) values[i]) : Float.intBitsToFloat((int) values[i]));
        }
    }

    /** The bits are either months, or days below milliseconds. */
    private void spreadIntervals(boolean months, int count) {
        long[] values = target.values();
        for (int i = 0; i < count; i++) {
            long bits = values[i];
            if (months) {
                target.set(i, Interval.highBits((int) bits, 0), 0);
            } else {
                target.set(i, Interval.highBits(0, (int) bits), (bits >> Integer.SIZE) * THOUSAND);
            }
        }
    }

    private void toMicros(TimeUnit unit, int count) {
        switch (unit) {
            case SECOND -> multiply(THOUSAND * THOUSAND, count);
            case MILLISECOND -> multiply(THOUSAND, count);
            case MICROSECOND -> {}
            case NANOSECOND -> divide(THOUSAND, count);
        }
    }

    private void multiply(int factor, int count) {
        long[] values = target.values();
        long limit = Long.MAX_VALUE / factor;
        for (int i = 0; i < count; i++) {
            if ((values[i] > limit || values[i] < -limit) && !target.isNull(i)) {
                throw new SheafException(
                        ErrorKind.DATA,
                        "The value " + values[i] + " of the column '" + field.getName() + "' is out of range for "
                                + type);
            }
            values[i] *= factor;
        }
    }

    private void divide(long divisor, int count) {
        long[] values = target.values();
        for (int i = 0; i < count; i++) {
            values[i] = Math.floorDiv(values[i], divisor);
        }
    }
}
