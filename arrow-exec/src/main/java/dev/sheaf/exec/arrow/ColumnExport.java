package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.StructVector;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;

/** Copies the engine's columns into Arrow's vectors of the types that {@link ArrowColumns} gives. */
final class ColumnExport {
    private static final long NANOS_PER_MICRO = 1000;

    private ColumnExport() {}

    /** Allocates the empty {@code target}, and copies the first {@code count} values of {@code source} to it. A nested one must be compact. */
    static void fill(FieldVector target, FlatVector source, int count) {
        if (target instanceof BaseVariableWidthVector strings) {
            fillBytes(strings, (BytesVector) source, count);
        } else if (target instanceof FixedSizeBinaryVector ids) {
            fillUuids(ids, (BytesVector) source, count);
        } else if (target instanceof BaseFixedWidthVector fixed) {
            fixed.allocateNew(count);
            fillValidity(fixed.getValidityBuffer(), source, count);
            fillFixed(fixed, (FixedVector) source, count);
        } else if (target instanceof org.apache.arrow.vector.complex.ListVector lists) {
            fillLists(lists, (ListVector) source, count);
        } else if (target instanceof org.apache.arrow.vector.complex.StructVector structs) {
            fillStructs(structs, (StructVector) source, count);
        }
    }

    /** A map is a list of (key, value) structs, in Arrow as here. */
    private static void fillLists(org.apache.arrow.vector.complex.ListVector target, ListVector source, int count) {
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                target.startNewValue(row);
                target.endValue(row, source.lengths()[row]);
            }
        }
        fill(target.getDataVector(), source.elements(), source.usedElements());
    }

    private static void fillStructs(
            org.apache.arrow.vector.complex.StructVector target, StructVector source, int count) {
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                target.setIndexDefined(row);
            }
        }
        List<FieldVector> children = target.getChildrenFromFields();
        for (int field = 0; field < source.width(); field++) {
            fill(children.get(field), source.field(field), count);
        }
    }

    private static void fillBytes(BaseVariableWidthVector target, BytesVector source, int count) {
        long bytes = 0;
        for (int row = 0; row < count; row++) {
            bytes += source.isNull(row) ? 0 : source.lengths()[row];
        }
        target.allocateNew(bytes, count);
        fillValidity(target.getValidityBuffer(), source, count);
        ArrowBuf data = target.getDataBuffer();
        store(
                target.getOffsetBuffer(),
                (count + 1L) * Integer.BYTES,
                offsets -> ArrowLayout.writeStrings(
                        source,
                        count,
                        offsets,
                        (start, length, at) -> data.setBytes(at, source.data(), start, length)));
        target.setLastSet(count - 1);
    }

    private static void fillUuids(FixedSizeBinaryVector target, BytesVector source, int count) {
        target.allocateNew(count);
        fillValidity(target.getValidityBuffer(), source, count);
        var bytes = new byte[Math.multiplyExact(count, Uuids.BYTES)];
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                System.arraycopy(source.data(), source.starts()[row], bytes, row * Uuids.BYTES, Uuids.BYTES);
            }
        }
        target.getDataBuffer().setBytes(0, bytes);
    }

    private static void fillValidity(ArrowBuf validity, FlatVector source, int count) {
        long bytes = Math.ceilDiv((long) count, Byte.SIZE);
        if (source.mayHaveNulls()) {
            store(validity, bytes, bitmap -> ArrowLayout.writeValidity(source, count, bitmap));
        } else {
            validity.setOne(0L, bytes);
        }
    }

    /** Has {@code writer} fill an array, which is then copied: a segment over Arrow's memory would need a JVM flag. */
    private static void store(ArrowBuf target, long length, Consumer<MemorySegment> writer) {
        var bytes = new byte[Math.toIntExact(length)];
        writer.accept(MemorySegment.ofArray(bytes));
        target.setBytes(0, bytes);
    }

    private static void fillFixed(BaseFixedWidthVector target, FixedVector source, int count) {
        ArrowBuf data = target.getDataBuffer();
        int width = target.getTypeWidth();
        switch (target) {
            case BitVector _ -> data.setBytes(0, bits(source.values(), count));
            case Float4Vector _ -> fillIntegers(data, width, floatBits(source, count), count);
            case IntervalMonthDayNanoVector intervals -> fillIntervals(intervals, source, count);
            default -> fillIntegers(data, width, source, count);
        }
    }

    private static void fillIntegers(ArrowBuf data, int width, FixedVector source, int count) {
        store(data, (long) count * width, buffer -> ArrowLayout.writeIntegers(source, count, width, buffer));
    }

    private static byte[] bits(long[] values, int count) {
        var bits = new byte[Math.ceilDiv(count, Byte.SIZE)];
        for (int row = 0; row < count; row++) {
            bits[row >> 3] |= (byte) ((values[row] & 1) << (row & 7));
        }
        return bits;
    }

    private static FixedVector floatBits(FixedVector doubles, int count) {
        var floats = new FixedVector(count, MemoryReservation.unbudgeted());
        long[] bits = floats.values();
        for (int row = 0; row < count; row++) {
            bits[row] = Float.floatToRawIntBits((float) doubles.getDouble(row));
        }
        return floats;
    }

    private static void fillIntervals(IntervalMonthDayNanoVector target, FixedVector source, int count) {
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                long high = source.high(row);
                target.set(row, Interval.monthsOf(high), Interval.daysOf(high), nanos(source.values()[row]));
            }
        }
    }

    private static long nanos(long micros) {
        try {
            return Math.multiplyExact(micros, NANOS_PER_MICRO);
        } catch (ArithmeticException e) {
            throw new SheafException(
                    ErrorKind.DATA, "An interval of " + micros + " microseconds overflows Arrow's nanoseconds", e);
        }
    }
}
