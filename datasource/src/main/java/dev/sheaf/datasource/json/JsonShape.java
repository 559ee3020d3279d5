package dev.sheaf.datasource.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sheaf.datasource.arrow.ArrowTypes;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * The narrowest type that holds every value seen at one place. It grows while one thread surveys, and is then only read.
 *
 * <p>{@code {"a": 1, "b": [null]}} and {@code {"a": 1.5, "b": ["x"], "c": true}} give
 * {@code STRUCT(a DOUBLE, b VARCHAR[], c BOOLEAN)}.
 */
final class JsonShape {
    /** Objects with more keys than this between them use keys as data, and are read as text. */
    static final int MAX_KEYS = 10_000;

    /** Each of the many keys of an object may hold as many again. */
    private static final int MAX_PLACES = 500_000;

    private static final String ELEMENT = "item";
    private static final int DECIMAL_BITS = 128;

    private JsonKind kind;

    /** An object's members in order of first appearance, or an array's one element. */
    private final Map<String, JsonShape> children = new LinkedHashMap<>();

    /** How many shapes have been made below the same root. */
    private final AtomicInteger places;

    JsonShape(JsonKind kind) {
        this(kind, new AtomicInteger());
    }

    private JsonShape(JsonKind kind, AtomicInteger places) {
        this.kind = kind;
        this.places = places;
    }

    JsonKind kind() {
        return kind;
    }

    Map<String, JsonShape> members() {
        return Collections.unmodifiableMap(children);
    }

    JsonShape element() {
        return Objects.requireNonNull(children.get(ELEMENT));
    }

    /** Takes in the value that starts at the parser's current token, and leaves the parser at its last. */
    void include(JsonParser parser) throws IOException {
        widen(kindAt(parser));
        if (kind == JsonKind.MIXED) {
            parser.skipChildren();
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            JsonShape element = child(ELEMENT);
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                element.include(parser);
            }
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                if (kind == JsonKind.MIXED) {
                    parser.skipChildren();
                } else {
                    child(key).include(parser);
                    limitKeys();
                }
            }
        }
    }

    void include(JsonShape other) {
        widen(other.kind);
        if (kind != JsonKind.MIXED) {
            other.children.forEach((key, shape) -> child(key).include(shape));
            limitKeys();
        }
    }

    private JsonKind kindAt(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> JsonKind.OBJECT;
            case START_ARRAY -> JsonKind.ARRAY;
            case VALUE_TRUE, VALUE_FALSE -> JsonKind.BOOLEAN;
            case VALUE_NUMBER_FLOAT -> JsonKind.FRACTION;
            case VALUE_NUMBER_INT -> integerKind(parser);
            case VALUE_STRING ->
                kind == JsonKind.TEXT || kind == JsonKind.MIXED ? JsonKind.TEXT : JsonKind.ofString(parser.getText());
            default -> JsonKind.NULL;
        };
    }

    private static JsonKind integerKind(JsonParser parser) throws IOException {
        if (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return JsonKind.INTEGER;
        }
        return parser.getDecimalValue().precision() <= DataType.MAX_PRECISION ? JsonKind.BIG_INTEGER : JsonKind.MIXED;
    }

    private void widen(JsonKind other) {
        kind = kind.union(other);
        if (kind == JsonKind.MIXED) {
            children.clear();
        }
    }

    private void limitKeys() {
        if (children.size() > MAX_KEYS) {
            widen(JsonKind.MIXED);
        }
    }

    private JsonShape child(String key) {
        return children.computeIfAbsent(key, _ -> {
            if (places.incrementAndGet() > MAX_PLACES) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "The JSON has too many different keys: the limit is " + MAX_PLACES + " at all levels");
            }
            return new JsonShape(JsonKind.NULL, places);
        });
    }

    boolean isMixedAnywhere() {
        return kind == JsonKind.MIXED || children.values().stream().anyMatch(JsonShape::isMixedAnywhere);
    }

    DataType type() {
        return switch (kind) {
            case NULL, TEXT, MIXED -> DataType.VARCHAR;
            case BOOLEAN -> DataType.BOOLEAN;
            case INTEGER -> DataType.BIGINT;
            case BIG_INTEGER -> DataType.decimal(DataType.MAX_PRECISION, 0);
            case FRACTION -> DataType.DOUBLE;
            case DATE -> DataType.DATE;
            case TIME -> DataType.TIME;
            case TIMESTAMP -> DataType.TIMESTAMP;
            case TIMESTAMP_NS -> DataType.TIMESTAMP_NS;
            case TIMESTAMPTZ -> DataType.TIMESTAMPTZ;
            case ARRAY -> DataType.list(element().type());
            case OBJECT ->
                ArrowTypes.struct(children.entrySet().stream()
                        .map(member ->
                                new Field(member.getKey(), member.getValue().type()))
                        .toList());
        };
    }

    /** What Arrow Dataset is told to read. Dates and times stay strings for Sheaf to cast: Arrow would drop zones. */
    org.apache.arrow.vector.types.pojo.Field arrowField(String name) {
        ArrowType type = switch (kind) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INTEGER -> new ArrowType.Int(Long.SIZE, true);
            case BIG_INTEGER -> new ArrowType.Decimal(DataType.MAX_PRECISION, 0, DECIMAL_BITS);
            case FRACTION -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case ARRAY -> ArrowType.List.INSTANCE;
            case OBJECT -> ArrowType.Struct.INSTANCE;
            default -> ArrowType.Utf8.INSTANCE;
        };
        return new org.apache.arrow.vector.types.pojo.Field(
                name,
                FieldType.nullable(type),
                children.entrySet().stream()
                        .map(child -> child.getValue().arrowField(child.getKey()))
                        .toList());
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof JsonShape other && kind == other.kind && children.equals(other.children);
    }

    @Override
    public int hashCode() {
        return children.hashCode();
    }
}
