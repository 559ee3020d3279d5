package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Uuids;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Maps Arrow's types to SQL's. Fields are those of vectors in memory: a dictionary-encoded one has the type of its ids,
 * and the {@link DictionaryProvider} has its values. An {@code ArrowReader} is its own provider.
 */
public final class ArrowTypes {
    /** For data without dictionaries. */
    public static final DictionaryProvider NO_DICTIONARIES = new DictionaryProvider.MapDictionaryProvider();

    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final int MIN_DECIMAL_BITS = 128;
    static final String UUID_EXTENSION = "arrow.uuid";
    static final String JSON_EXTENSION = "arrow.json";

    private ArrowTypes() {}

    /** Fails, with its name, on the first column that has no SQL type. */
    public static List<Field> fields(Schema schema, DictionaryProvider dictionaries) {
        return fields(schema.getFields(), dictionaries);
    }

    private static List<Field> fields(
            List<org.apache.arrow.vector.types.pojo.Field> fields, DictionaryProvider dictionaries) {
        return fields.stream()
                .map(field -> new Field(field.getName(), type(field, dictionaries)))
                .toList();
    }

    public static DataType type(org.apache.arrow.vector.types.pojo.Field field, DictionaryProvider dictionaries) {
        if (field.getDictionary() != null) {
            return type(dictionary(field, dictionaries).getVector().getField(), dictionaries);
        }
        if (isUuid(field)) {
            return DataType.UUID;
        }
        if (field.getType() instanceof NarrowDecimal narrow) {
            return decimal(field, narrow.decimal());
        }
        ArrowType type = storageType(field);
        var children = field.getChildren();
        return switch (type.getTypeID()) {
            case Null -> DataType.NULL;
            case Bool -> DataType.BOOLEAN;
            case Int -> integer(field, (ArrowType.Int) type);
            case FloatingPoint ->
                ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
                        ? DataType.DOUBLE
                        : DataType.REAL;
            case Decimal -> {
                // Java's vectors misread a narrower one that is not a NarrowDecimal.
                if (((ArrowType.Decimal) type).getBitWidth() < MIN_DECIMAL_BITS) {
                    throw unsupported(field);
                }
                yield decimal(field, (ArrowType.Decimal) type);
            }
            case Date -> DataType.DATE;
            case Time -> DataType.TIME;
            case Timestamp -> timestamp((ArrowType.Timestamp) type);
            case Duration, Interval -> DataType.INTERVAL;
            case Utf8, LargeUtf8, Utf8View ->
                JSON_EXTENSION.equals(extension(field)) ? DataType.JSON : DataType.VARCHAR;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> DataType.BLOB;
            case List, LargeList, ListView, LargeListView, FixedSizeList ->
                DataType.list(type(children.getFirst(), dictionaries));
            case Struct -> struct(fields(children, dictionaries));
            case Map -> {
                var entry = children.getFirst().getChildren();
                yield DataType.map(type(entry.getFirst(), dictionaries), type(entry.getLast(), dictionaries));
            }
            case RunEndEncoded -> type(children.getLast(), dictionaries);
            case Union, NONE -> throw unsupported(field);
        };
    }

    /** SQL has no struct without fields. The empty map says the same, and is stored alike. */
    public static DataType struct(List<Field> fields) {
        return fields.isEmpty() ? DataType.map(DataType.VARCHAR, DataType.VARCHAR) : DataType.struct(fields);
    }

    public static ArrowType storageType(org.apache.arrow.vector.types.pojo.Field field) {
        return field.getType() instanceof ArrowType.ExtensionType extension ? extension.storageType() : field.getType();
    }

    private static @Nullable String extension(org.apache.arrow.vector.types.pojo.Field field) {
        return field.getType() instanceof ArrowType.ExtensionType known
                ? known.extensionName()
                : field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME);
    }

    private static boolean isUuid(org.apache.arrow.vector.types.pojo.Field field) {
        return UUID_EXTENSION.equals(extension(field))
                && storageType(field).equals(new ArrowType.FixedSizeBinary(Uuids.BYTES));
    }

    /** The field and its parts, at any depth, that are dictionary-encoded. It does not look into their dictionaries. */
    static Stream<org.apache.arrow.vector.types.pojo.Field> encodedParts(
            org.apache.arrow.vector.types.pojo.Field field) {
        return field.getDictionary() != null
                ? Stream.of(field)
                : field.getChildren().stream().flatMap(ArrowTypes::encodedParts);
    }

    static Dictionary dictionary(org.apache.arrow.vector.types.pojo.Field field, DictionaryProvider dictionaries) {
        Dictionary dictionary = dictionaries.lookup(field.getDictionary().getId());
        if (dictionary == null) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The Arrow column '" + field.getName() + "' is dictionary-encoded, but its dictionary is missing");
        }
        return dictionary;
    }

    /** An unsigned type takes the next wider one. */
    private static DataType integer(org.apache.arrow.vector.types.pojo.Field field, ArrowType.Int type) {
        if (type.getBitWidth() > Long.SIZE) {
            throw unsupported(field);
        }
        return switch (type.getIsSigned() ? type.getBitWidth() : 2 * type.getBitWidth()) {
            case Byte.SIZE -> DataType.TINYINT;
            case Short.SIZE -> DataType.SMALLINT;
            case Integer.SIZE -> DataType.INTEGER;
            case Long.SIZE -> DataType.BIGINT;
            default -> DataType.decimal(UNSIGNED_LONG_DIGITS, 0);
        };
    }

    private static DataType decimal(org.apache.arrow.vector.types.pojo.Field field, ArrowType.Decimal type) {
        if (type.getPrecision() > DataType.MAX_PRECISION
                || type.getScale() < 0
                || type.getScale() > type.getPrecision()) {
            throw unsupported(field);
        }
        return DataType.decimal(type.getPrecision(), type.getScale());
    }

    private static DataType timestamp(ArrowType.Timestamp type) {
        if (type.getTimezone() != null && !type.getTimezone().isEmpty()) {
            return DataType.TIMESTAMPTZ;
        }
        return type.getUnit() == TimeUnit.NANOSECOND ? DataType.TIMESTAMP_NS : DataType.TIMESTAMP;
    }

    private static SheafException unsupported(org.apache.arrow.vector.types.pojo.Field field) {
        return new SheafException(
                ErrorKind.UNSUPPORTED,
                "The column '" + field.getName() + "' has the Arrow type " + field.getType()
                        + ", which is not supported");
    }
}
