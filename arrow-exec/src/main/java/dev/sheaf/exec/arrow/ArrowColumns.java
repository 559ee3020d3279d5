package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps SQL types to Arrow's, and copies the engine's columns into Arrow's vectors. */
public final class ArrowColumns {
    private static final int DECIMAL_BITS = 128;
    private static final long NANOS_PER_MICRO = 1000;

    /** The canonical extension by its metadata, so the vector is a plain one whatever types the application has registered. */
    private static final Map<String, String> UUID_METADATA = Map.of(
            ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME,
            ArrowTypes.UUID_EXTENSION,
            ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA,
            "");

    private ArrowColumns() {}

    public static Field field(dev.sheaf.exec.type.Field field) {
        return field(field.name(), field.type(), true);
    }

    private static Field field(String name, DataType type, boolean nullable) {
        List<Field> children = type.children().stream().map(ArrowColumns::field).toList();
        if (type.kind() == TypeKind.MAP) {
            List<Field> entry = List.of(field(MapVector.KEY_NAME, type.child(0), false), children.getLast());
            children = List.of(
                    new Field(MapVector.DATA_VECTOR_NAME, FieldType.notNullable(ArrowType.Struct.INSTANCE), entry));
        }
        return new Field(
                name,
                new FieldType(nullable, type(type), null, type.equals(DataType.UUID) ? UUID_METADATA : null),
                children);
    }

    private static ArrowType type(DataType type) {
        return switch (type.kind()) {
            case NULL -> ArrowType.Null.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
            case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
            case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
            case BIGINT -> new ArrowType.Int(Long.SIZE, true);
            case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), DECIMAL_BITS);
            case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP_NS -> new ArrowType.Timestamp(TimeUnit.NANOSECOND, null);
            case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
            case VARCHAR -> ArrowType.Utf8.INSTANCE;
            case BLOB -> ArrowType.Binary.INSTANCE;
            case UUID -> new ArrowType.FixedSizeBinary(Uuids.BYTES);
            case LIST -> ArrowType.List.INSTANCE;
            case STRUCT -> ArrowType.Struct.INSTANCE;
            case MAP -> new ArrowType.Map(false);
        };
    }

    /** Allocates the empty {@code target}, and copies the first {@code count} values of {@code source} to it. */
    public static void fill(FieldVector target, FlatVector source, int count) {
        if (target instanceof BaseVariableWidthVector strings) {
            fillBytes(strings, (BytesVector) source, count);
        } else if (target instanceof FixedSizeBinaryVector ids) {
            fillUuids(ids, (BytesVector) source, count);
        } else if (target instanceof BaseFixedWidthVector fixed) {
            fixed.allocateNew(count);
            fillValidity(fixed.getValidityBuffer(), source, count);
            fillFixed(fixed, (FixedVector) source, count);
        } else if (target instanceof ListVector lists) {
            fillLists(lists, (BytesVector) source, count);
        } else if (target instanceof StructVector structs) {
            fillStructs(structs, (BytesVector) source, count);
        }
    }

    /** A map is a list of (key, value) structs, in Arrow as here. */
    private static void fillLists(ListVector target, BytesVector source, int count) {
        FlatVector elements = vectorFor(target.getDataVector(), count);
        var reader = new NestedReader();
        int total = 0;
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                int start = target.startNewValue(row);
                for (source.elements(row, reader); reader.next(); total++) {
                    elements.ensureCapacity(total + 1L);
                    elements.set(total, reader);
                }
                target.endValue(row, total - start);
            }
        }
        fill(target.getDataVector(), elements, total);
    }

    private static void fillStructs(StructVector target, BytesVector source, int count) {
        List<FieldVector> children = target.getChildrenFromFields();
        List<FlatVector> fields =
                children.stream().map(child -> vectorFor(child, count)).toList();
        var reader = new NestedReader();
        for (int row = 0; row < count; row++) {
            if (source.isNull(row)) {
                for (FlatVector field : fields) {
                    field.setNull(row);
                }
                continue;
            }
            target.setIndexDefined(row);
            source.elements(row, reader);
            for (int field = 0; reader.next(); field++) {
                fields.get(field).set(row, reader);
            }
        }
        for (int field = 0; field < fields.size(); field++) {
            fill(children.get(field), fields.get(field), count);
        }
    }

    /** It lives only until it is copied to Arrow's memory, which is budgeted. */
    private static FlatVector vectorFor(FieldVector target, int capacity) {
        MemoryReservation memory = MemoryReservation.unbudgeted();
        return target instanceof BaseFixedWidthVector && !(target instanceof FixedSizeBinaryVector)
                ? new FixedVector(capacity, memory)
                : new BytesVector(capacity, memory);
    }

    private static void fillBytes(BaseVariableWidthVector target, BytesVector source, int count) {
        long bytes = 0;
        for (int row = 0; row < count; row++) {
            bytes += source.isNull(row) ? 0 : source.lengths()[row];
        }
        target.allocateNew(bytes, count);
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                target.set(row, source.data(), source.starts()[row], source.lengths()[row]);
            }
        }
    }

    private static void fillUuids(FixedSizeBinaryVector target, BytesVector source, int count) {
        target.allocateNew(count);
        fillValidity(target.getValidityBuffer(), source, count);
        for (int row = 0; row < count; row++) {
            if (!source.isNull(row)) {
                target.getDataBuffer()
                        .setBytes((long) row * Uuids.BYTES, source.data(), source.starts()[row], Uuids.BYTES);
            }
        }
    }

    private static void fillValidity(ArrowBuf validity, FlatVector source, int count) {
        validity.setOne(0L, Math.ceilDiv((long) count, Byte.SIZE));
        if (source.mayHaveNulls()) {
            for (int row = 0; row < count; row++) {
                if (source.isNull(row)) {
                    BitVectorHelper.unsetBit(validity, row);
                }
            }
        }
    }

    private static void fillFixed(BaseFixedWidthVector target, FixedVector source, int count) {
        ArrowBuf data = target.getDataBuffer();
        long[] values = source.values();
        switch (target) {
            case BitVector _ -> {
                for (int row = 0; row < count; row++) {
                    BitVectorHelper.setValidityBit(data, row, (int) values[row]);
                }
            }
            case Float4Vector _ -> {
                for (int row = 0; row < count; row++) {
                    data.setFloat((long) row * Float.BYTES, (float) source.getDouble(row));
                }
            }
            case DecimalVector _ -> {
                for (int row = 0; row < count; row++) {
                    long offset = (long) row * DecimalVector.TYPE_WIDTH;
                    data.setLong(offset, values[row]);
                    data.setLong(offset + Long.BYTES, source.high(row));
                }
            }
            case IntervalMonthDayNanoVector intervals -> fillIntervals(intervals, source, count);
            default -> fillBits(data, target.getTypeWidth(), values, count);
        }
    }

    /** Every other type is the low {@code width} bytes of the stored word. */
    private static void fillBits(ArrowBuf data, int width, long[] values, int count) {
        for (int row = 0; row < count; row++) {
            long offset = (long) row * width;
            switch (width) {
                case Byte.BYTES -> data.setByte(offset, (byte) values[row]);
                case Short.BYTES -> data.setShort(offset, (short) values[row]);
                case Integer.BYTES -> data.setInt(offset, (int) values[row]);
                default -> data.setLong(offset, values[row]);
            }
        }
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
