package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.Uuids;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and single values as Sheaf's. */
public final class IcebergTypes {
    private static final long NANOS_PER_MICRO = 1000;

    private IcebergTypes() {}

    public static List<Field> fields(Schema schema) {
        return schema.columns().stream().map(IcebergTypes::field).toList();
    }

    static Field field(NestedField field) {
        return new Field(field.name(), typeOf(field));
    }

    public static DataType typeOf(NestedField field) {
        Type type = field.type();
        return switch (type.typeId()) {
            case UNKNOWN -> DataType.NULL;
            case BOOLEAN -> DataType.BOOLEAN;
            case INTEGER -> DataType.INTEGER;
            case LONG -> DataType.BIGINT;
            case FLOAT -> DataType.REAL;
            case DOUBLE -> DataType.DOUBLE;
            case DECIMAL ->
                DataType.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case DATE -> DataType.DATE;
            case TIME -> DataType.TIME;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
            case TIMESTAMP_NANO -> isRounded(type) ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP_NS;
            case STRING -> DataType.VARCHAR;
            case UUID -> DataType.UUID;
            case VARIANT -> DataType.JSON;
            case FIXED, BINARY -> DataType.BLOB;
            case STRUCT ->
                DataType.struct(children(type).stream().map(IcebergTypes::field).toList());
            case LIST -> DataType.list(typeOf(children(type).getFirst()));
            case MAP ->
                DataType.map(
                        typeOf(children(type).getFirst()), typeOf(children(type).getLast()));
            default ->
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "The Iceberg type " + type + ", of the column " + field.name() + ", is not supported");
        };
    }

    public static List<NestedField> children(Type type) {
        return type.isNestedType() ? type.asNestedType().fields() : List.of();
    }

    /** Whether values lose their nanoseconds, as they do in a plain Parquet file. */
    static boolean isRounded(@Nullable Type type) {
        return type instanceof Types.TimestampNanoType nanos && nanos.shouldAdjustToUTC();
    }

    /** A field's value in the rows that were written before it was added. */
    static Scalar initialDefault(NestedField field) {
        Object value = field.initialDefault();
        return scalar(
                value instanceof Long nanos && isRounded(field.type()) ? Math.floorDiv(nanos, NANOS_PER_MICRO) : value,
                typeOf(field));
    }

    /** A value as the library holds it, which may be of a type that has since been widened to {@code type}. */
    static Scalar scalar(@Nullable Object value, DataType type) {
        return switch (value) {
            case null -> Scalar.nullOf(type);
            case Boolean flag -> Scalar.ofBoolean(flag);
            case BigDecimal decimal -> Scalar.ofUnscaled(type, decimal.unscaledValue());
            case Number number ->
                type.isFloating()
                        ? Scalar.ofDouble(type, number.doubleValue())
                        : Scalar.ofLong(type, number.longValue());
            case CharSequence text -> Scalar.ofText(text.toString());
            case UUID id -> Scalar.ofBytes(type, Uuids.toBytes(id));
            case ByteBuffer bytes -> Scalar.ofBytes(type, ByteBuffers.toByteArray(bytes));
            case byte[] bytes -> Scalar.ofBytes(type, bytes);
            default -> throw new IllegalArgumentException("Not a value of " + type + ": " + value);
        };
    }

    /** The range between two bounds in Iceberg's binary form. An end that is missing or makes no sense is no limit. */
    static Range range(@Nullable ByteBuffer lower, @Nullable ByteBuffer upper, DataType type) {
        Scalar min = bound(lower, type);
        Scalar max = bound(upper, type);
        boolean isUnordered =
                Range.isNan(min) || Range.isNan(max) || (min != null && max != null && min.compareTo(max) > 0);
        return isUnordered ? Range.ALL : new Range(min, max);
    }

    /** Never for a UUID, which some writers order by signed halves. */
    private static @Nullable Scalar bound(@Nullable ByteBuffer stored, DataType type) {
        if (stored == null) {
            return null;
        }
        byte[] bytes = ByteBuffers.toByteArray(stored);
        ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        boolean isShort = bytes.length == Integer.BYTES;
        boolean isLong = bytes.length == Long.BYTES;
        return switch (type.kind()) {
            case VARCHAR, BLOB -> Scalar.ofBytes(type, bytes);
            case BOOLEAN -> bytes.length == 1 ? Scalar.ofBoolean(bytes[0] != 0) : null;
            case DECIMAL -> bytes.length > 0 ? Scalar.ofUnscaled(type, new BigInteger(bytes)) : null;
            case INTEGER, BIGINT, DATE ->
                isShort || isLong ? Scalar.ofLong(type, isShort ? number.getInt() : number.getLong()) : null;
            case REAL, DOUBLE ->
                isShort || isLong ? Scalar.ofDouble(type, isShort ? number.getFloat() : number.getDouble()) : null;
            // Four bytes are those of a date, from before the column was widened.
            case TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> isLong ? Scalar.ofLong(type, number.getLong()) : null;
            default -> null;
        };
    }

    /** Iceberg's bounds leave NaN out. */
    static Bounds bounds(boolean nulls, Range range, boolean mayHaveNan, DataType type) {
        return new Bounds(nulls, type.isFloating() && mayHaveNan ? List.of(range, Range.nan(type)) : List.of(range));
    }
}
