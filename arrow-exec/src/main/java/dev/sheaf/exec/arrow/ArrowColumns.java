package dev.sheaf.exec.arrow;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Maps SQL types to Arrow's. */
public final class ArrowColumns {
    private static final int DECIMAL_BITS = 128;

    private ArrowColumns() {}

    public static Schema schema(List<dev.sheaf.exec.type.Field> fields) {
        return new Schema(fields.stream().map(ArrowColumns::field).toList());
    }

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
        return new Field(name, new FieldType(nullable, type(type), null, metadata(type)), children);
    }

    /** A canonical extension goes by its metadata, so the vector is a plain one whatever types the application has registered. */
    private static @Nullable Map<String, String> metadata(DataType type) {
        if (type.kind() != TypeKind.UUID && type.kind() != TypeKind.JSON) {
            return null;
        }
        return Map.of(
                ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME,
                type.kind() == TypeKind.UUID ? ArrowTypes.UUID_EXTENSION : ArrowTypes.JSON_EXTENSION,
                ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA,
                "");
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
            case VARCHAR, JSON, ENUM -> ArrowType.Utf8.INSTANCE;
            case BLOB -> ArrowType.Binary.INSTANCE;
            case UUID -> new ArrowType.FixedSizeBinary(Uuids.BYTES);
            case LIST -> ArrowType.List.INSTANCE;
            case STRUCT -> ArrowType.Struct.INSTANCE;
            case MAP -> new ArrowType.Map(false);
        };
    }
}
