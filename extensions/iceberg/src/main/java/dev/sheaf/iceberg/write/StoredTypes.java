package dev.sheaf.iceberg.write;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.Uuids;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Sheaf's types and single values as Iceberg's. */
public final class StoredTypes {
    private StoredTypes() {}

    /** For a type that is not nested: its counterpart, or else a wider type, to and from which a cast loses nothing. */
    public static Type.PrimitiveType primitive(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case TINYINT, SMALLINT, INTEGER -> Types.IntegerType.get();
            case BIGINT -> Types.LongType.get();
            case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
            case REAL -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case TIMESTAMP_NS -> Types.TimestampNanoType.withoutZone();
            case TIMESTAMPTZ -> Types.TimestampType.withZone();
            case BLOB -> Types.BinaryType.get();
            case UUID -> Types.UUIDType.get();
            case LIST, STRUCT, MAP -> throw new IllegalArgumentException("Not a primitive: " + type);
            default -> Types.StringType.get();
        };
    }

    /** A value of a type that Iceberg has, as the library holds it. */
    public static @Nullable Object value(Scalar value) {
        if (value.isNull()) {
            return null;
        }
        return switch (value.type().kind()) {
            case BOOLEAN -> value.low() != 0;
            case INTEGER, DATE -> (Object) (int) value.low();
            case REAL -> (Object) (float) value.asDouble();
            case DOUBLE -> value.asDouble();
            case DECIMAL -> value.asDecimal();
            case VARCHAR -> value.asText();
            case BLOB -> ByteBuffer.wrap(value.bytes());
            case UUID -> Uuids.of(value.bytes());
            default -> value.low();
        };
    }
}
