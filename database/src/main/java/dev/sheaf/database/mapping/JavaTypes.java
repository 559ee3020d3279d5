package dev.sheaf.database.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/**
 * The SQL type of a Java type. What a declaration leaves open is settled by the values: the digits of a
 * {@link BigDecimal}, whether a {@link LocalDateTime} needs nanoseconds, and the elements of a raw {@link List}.
 */
public final class JavaTypes {
    private static final int NANOS_PER_MICRO = 1000;

    private static final Map<Class<?>, DataType> PLAIN = Map.ofEntries(
            Map.entry(Boolean.class, DataType.BOOLEAN),
            Map.entry(Byte.class, DataType.TINYINT),
            Map.entry(Short.class, DataType.SMALLINT),
            Map.entry(Integer.class, DataType.INTEGER),
            Map.entry(Long.class, DataType.BIGINT),
            Map.entry(BigInteger.class, DataType.decimal(DataType.MAX_PRECISION, 0)),
            Map.entry(Float.class, DataType.REAL),
            Map.entry(Double.class, DataType.DOUBLE),
            Map.entry(String.class, DataType.VARCHAR),
            Map.entry(UUID.class, DataType.UUID),
            Map.entry(byte[].class, DataType.BLOB),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(LocalTime.class, DataType.TIME),
            Map.entry(Instant.class, DataType.TIMESTAMPTZ),
            Map.entry(OffsetDateTime.class, DataType.TIMESTAMPTZ),
            Map.entry(ZonedDateTime.class, DataType.TIMESTAMPTZ),
            Map.entry(Duration.class, DataType.INTERVAL),
            Map.entry(Period.class, DataType.INTERVAL),
            Map.entry(PeriodDuration.class, DataType.INTERVAL));

    /** The records whose components are being typed, to catch one that contains itself. */
    private final Set<Class<?>> openRecords = new HashSet<>();

    private boolean hasConsultedValues;

    private JavaTypes() {}

    /** The type that holds all of {@code values}, which are of the {@code declared} type or null. */
    public static DataType of(Type declared, List<? extends @Nullable Object> values) {
        return new JavaTypes().typeOf(declared, values.stream(), "");
    }

    /** The type of a class whose values are yet to come, or null if only they could settle it. */
    public static @Nullable DataType ofDeclaration(Class<?> declared) {
        var types = new JavaTypes();
        DataType type = types.typeOf(declared, Stream.empty(), "");
        return types.hasConsultedValues ? null : type;
    }

    /** Whether {@code type} is one that the class of {@code value} maps to. Its elements are not looked at. */
    static boolean admits(DataType type, Object value) {
        if (type.equals(PLAIN.get(value.getClass()))) {
            return true;
        }
        return switch (value) {
            case BigDecimal _, BigInteger _ -> type.isDecimal();
            case LocalDateTime _ -> type.equals(DataType.TIMESTAMP) || type.equals(DataType.TIMESTAMP_NS);
            case Enum<?> _ -> type.portable().equals(DataType.VARCHAR);
            case List<?> _ -> type.kind() == TypeKind.LIST;
            case Map<?, ?> _ -> type.kind() == TypeKind.MAP;
            case Record _ ->
                type.kind() == TypeKind.STRUCT
                        && type.children().size()
                                == RecordShape.of(value.getClass()).components().size();
            default -> false;
        };
    }

    /** The class of a type, with a primitive as its wrapper. */
    public static Class<?> boxedClass(Type type) {
        return switch (type) {
            case Class<?> plain -> MethodType.methodType(plain).wrap().returnType();
            case ParameterizedType generic -> boxedClass(generic.getRawType());
            case WildcardType wildcard -> boxedClass(wildcard.getUpperBounds()[0]);
            default -> Object.class;
        };
    }

    /** What stands at this place between the type's angle brackets, or {@code Object} if it has none. */
    static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    /** {@code place} names the component that has this type, if any, for messages. */
    private DataType typeOf(Type declared, Stream<? extends @Nullable Object> nullable, String place) {
        Class<?> type = boxedClass(declared);
        DataType plain = PLAIN.get(type);
        if (plain != null) {
            return plain;
        }
        List<Object> values =
                nullable.filter(Objects::nonNull).map(Object.class::cast).toList();
        hasConsultedValues |= type == Object.class || type == BigDecimal.class;
        if (type == Object.class) {
            return values.isEmpty() ? DataType.NULL : typeOf(commonClass(values, place), values.stream(), place);
        } else if (type.isEnum()) {
            return DataType.VARCHAR;
        } else if (type == BigDecimal.class) {
            return decimalOf(values, place);
        } else if (type == LocalDateTime.class) {
            boolean hasNanos = values.stream()
                    .anyMatch(value -> ((LocalDateTime) value).get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO != 0);
            return hasNanos ? DataType.TIMESTAMP_NS : DataType.TIMESTAMP;
        } else if (type == List.class) {
            return DataType.list(typeOf(
                    argument(declared, 0), values.stream().flatMap(list -> ((List<?>) list).stream()), place));
        } else if (type == Map.class) {
            return DataType.map(
                    typeOf(
                            argument(declared, 0),
                            values.stream().flatMap(map -> ((Map<?, ?>) map).keySet().stream()),
                            place),
                    typeOf(
                            argument(declared, 1),
                            values.stream().flatMap(map -> ((Map<?, ?>) map).values().stream()),
                            place));
        } else if (type.isRecord()) {
            return structOf(type, values, place);
        }
        throw untypable(type.getTypeName() + " has no SQL type", place);
    }

    private static Class<?> commonClass(List<Object> values, String place) {
        List<Class<?>> classes =
                values.stream().<Class<?>>map(JavaTypes::classOf).distinct().toList();
        if (classes.size() > 1) {
            throw untypable(
                    classes.get(0).getSimpleName() + " and " + classes.get(1).getSimpleName() + " cannot be mixed",
                    place);
        }
        if (classes.getFirst() == Object.class) {
            throw untypable("java.lang.Object has no SQL type", place);
        }
        return classes.getFirst();
    }

    private static Class<?> classOf(Object value) {
        return switch (value) {
            case List<?> _ -> List.class;
            case Map<?, ?> _ -> Map.class;
            case Enum<?> constant -> constant.getDeclaringClass();
            default -> value.getClass();
        };
    }

    private static DataType decimalOf(List<Object> values, String place) {
        long wholeDigits = 0;
        long scale = 0;
        for (Object value : values) {
            var decimal = (BigDecimal) value;
            wholeDigits = Math.max(wholeDigits, (long) decimal.precision() - decimal.scale());
            scale = Math.max(scale, decimal.scale());
        }
        if (wholeDigits + scale > DataType.MAX_PRECISION) {
            throw untypable(
                    "A DECIMAL holds " + DataType.MAX_PRECISION + " digits, not " + wholeDigits
                            + " before the point and " + scale + " after it",
                    place);
        }
        return DataType.decimal((int) Math.max(wholeDigits + scale, 1), (int) scale);
    }

    private DataType structOf(Class<?> type, List<Object> records, String place) {
        if (!openRecords.add(type)) {
            throw untypable("The record " + type.getSimpleName() + " contains itself", place);
        }
        RecordShape shape = RecordShape.of(type);
        var fields = new ArrayList<Field>();
        for (RecordComponent component : shape.components()) {
            int index = fields.size();
            Stream<@Nullable Object> values =
                    records.stream().<@Nullable Object>map(record -> shape.get(record, index));
            fields.add(new Field(component.getName(), typeOf(component.getGenericType(), values, shape.nameOf(index))));
        }
        openRecords.remove(type);
        return DataType.struct(fields);
    }

    private static SheafException untypable(String reason, String place) {
        return new SheafException(ErrorKind.UNSUPPORTED, place.isEmpty() ? reason : reason + " (in " + place + ")");
    }
}
