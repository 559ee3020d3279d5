package dev.sheaf.datasource.parquet.write;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.NANOS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** How one leaf is stored in a file: its Parquet type, and each value in that type. */
final class StoredColumn {
    private static final int MAX_INT32_PRECISION = 9;
    private static final int WIDE_DECIMAL_BYTES = 16;
    private static final int INTERVAL_BYTES = 12;
    private static final long MICROS_PER_MILLI = 1000;

    private final Field field;
    private final Repetition repetition;
    private final PrimitiveType type;

    StoredColumn(FileField stored) {
        this.repetition = stored.repetition();
        this.field = stored.field();
        this.type = describe(field.type()).named(field.name());
    }

    DataType valueType() {
        return field.type();
    }

    PrimitiveType type() {
        return type;
    }

    boolean isInterval() {
        return field.type().equals(DataType.INTERVAL);
    }

    private Types.PrimitiveBuilder<PrimitiveType> describe(DataType type) {
        return switch (type.kind()) {
            case NULL -> primitive(INT32).as(LogicalTypeAnnotation.unknownType());
            case BOOLEAN -> primitive(BOOLEAN);
            case TINYINT -> primitive(INT32).as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
            case SMALLINT -> primitive(INT32).as(LogicalTypeAnnotation.intType(Short.SIZE, true));
            case INTEGER -> primitive(INT32);
            case BIGINT -> primitive(INT64);
            case DECIMAL ->
                decimal(type.precision()).as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
            case REAL -> floating(FLOAT);
            case DOUBLE -> floating(DOUBLE);
            case DATE -> primitive(INT32).as(LogicalTypeAnnotation.dateType());
            case TIME -> primitive(INT64).as(LogicalTypeAnnotation.timeType(false, MICROS));
            case TIMESTAMP -> primitive(INT64).as(LogicalTypeAnnotation.timestampType(false, MICROS));
            case TIMESTAMP_NS -> primitive(INT64).as(LogicalTypeAnnotation.timestampType(false, NANOS));
            case TIMESTAMPTZ -> primitive(INT64).as(LogicalTypeAnnotation.timestampType(true, MICROS));
            case INTERVAL ->
                primitive(FIXED_LEN_BYTE_ARRAY).length(INTERVAL_BYTES).as(LogicalTypeAnnotation.intervalType());
            case VARCHAR -> primitive(BINARY).as(LogicalTypeAnnotation.stringType());
            case JSON -> primitive(BINARY).as(LogicalTypeAnnotation.jsonType());
            case BLOB -> primitive(BINARY);
            case ENUM -> throw new IllegalArgumentException("An ENUM is written in its portable type");
            case UUID -> primitive(FIXED_LEN_BYTE_ARRAY).length(Uuids.BYTES).as(LogicalTypeAnnotation.uuidType());
            case LIST, STRUCT, MAP -> throw new IllegalArgumentException("Not a leaf: " + type);
        };
    }

    private Types.PrimitiveBuilder<PrimitiveType> primitive(PrimitiveType.PrimitiveTypeName name) {
        return Types.primitive(name, repetition);
    }

    /** The library's default is the IEEE 754 total order, and older readers refuse a file that names it. */
    private Types.PrimitiveBuilder<PrimitiveType> floating(PrimitiveType.PrimitiveTypeName name) {
        return primitive(name).columnOrder(ColumnOrder.typeDefined());
    }

    private Types.PrimitiveBuilder<PrimitiveType> decimal(int precision) {
        if (precision > DataType.MAX_NARROW_PRECISION) {
            return primitive(FIXED_LEN_BYTE_ARRAY).length(WIDE_DECIMAL_BYTES);
        }
        return primitive(precision > MAX_INT32_PRECISION ? INT64 : INT32);
    }

    /** The first {@code count} values, none of them NULL, as the numbers or the bytes that the file holds. */
    FlatVector physical(FlatVector values, int count) {
        if (!(values instanceof FixedVector fixed && type.getPrimitiveTypeName() == FIXED_LEN_BYTE_ARRAY)) {
            return values;
        }
        var bytes = new BytesVector(count, MemoryReservation.unbudgeted());
        for (int i = 0; i < count; i++) {
            long high = fixed.high(i);
            long low = fixed.values()[i];
            bytes.set(i, isInterval() ? interval(high, low) : wideDecimal(high, low));
        }
        return bytes;
    }

    private static byte[] wideDecimal(long high, long low) {
        return ByteBuffer.allocate(WIDE_DECIMAL_BYTES)
                .putLong(high)
                .putLong(low)
                .array();
    }

    /** Three unsigned little-endian 32-bit numbers: months, days and milliseconds. */
    private byte[] interval(long high, long micros) {
        Interval span = Interval.fromBits(high, micros);
        long millis = micros / MICROS_PER_MILLI;
        if (span.months() < 0 || span.days() < 0 || micros % MICROS_PER_MILLI != 0 || millis >>> Integer.SIZE != 0) {
            throw new SheafException(
                    ErrorKind.DATA,
                    "Parquet cannot store the interval " + Scalar.ofInterval(span) + " of column " + field.name()
                            + ": no part may be negative, and the time must be whole milliseconds under 2^32");
        }
        return ByteBuffer.allocate(INTERVAL_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(span.months())
                .putInt(span.days())
                .putInt((int) millis)
                .array();
    }
}
