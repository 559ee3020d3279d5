package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.SqlType;
import dev.sheaf.Value;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds the classes of {@code java.sql}, and the conversions that JDBC's getters promise, to those of a {@link Value}. */
final class JdbcValues {
    /** More than any whole type has. */
    private static final int MAX_WHOLE_DIGITS = 20;

    private JdbcValues() {}

    /**
     * The value as the class that {@link JdbcType} names. {@link Date} and {@link Timestamp} live in the JVM's zone and
     * the Julian calendar, and would turn some values into others: 02:30 on the night that clocks skip that hour, or a
     * year before the first. Those values keep their {@code java.time} class.
     */
    static @Nullable Object standard(Value value, Connection connection) {
        if (value.isNull()) {
            return null;
        }
        return switch (value.type().name()) {
            case "LIST" -> new SheafArray(value, connection);
            case "STRUCT" -> struct(value, connection);
            case "MAP" -> map(value, connection);
            case "INTERVAL" -> value.toString();
            case "DATE" -> {
                LocalDate date = value.as(LocalDate.class);
                Date legacy = Date.valueOf(date);
                yield legacy.toLocalDate().equals(date) ? legacy : date;
            }
            case "TIMESTAMP", "TIMESTAMP_NS" -> {
                LocalDateTime moment = value.as(LocalDateTime.class);
                Timestamp legacy = Timestamp.valueOf(moment);
                yield legacy.toLocalDateTime().equals(moment) ? legacy : moment;
            }
            default -> value.get();
        };
    }

    private static Map<String, @Nullable Object> struct(Value value, Connection connection) {
        var fields = new LinkedHashMap<String, @Nullable Object>();
        Iterator<String> names = value.type().children().keySet().iterator();
        value.elements().forEach(field -> fields.put(names.next(), standard(field, connection)));
        return fields;
    }

    private static Map<@Nullable Object, @Nullable Object> map(Value value, Connection connection) {
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (Value entry : value.elements()) {
            List<Value> pair = entry.elements();
            map.put(standard(pair.getFirst(), connection), standard(pair.getLast(), connection));
        }
        return map;
    }

    /** {@code value} is not NULL. See {@link LegacyTimes} for the calendar. */
    @SuppressWarnings("unchecked") // The class of a primitive stands for its wrapper.
    static <T> T convert(Value value, Class<T> wanted, @Nullable Calendar calendar, Connection connection) {
        Class<?> type =
                wanted.isPrimitive() ? MethodType.methodType(wanted).wrap().returnType() : wanted;
        boolean isList = value.type().name().equals("LIST");
        Object converted;
        if (type == Object.class || (type == Array.class && isList)) {
            converted = Objects.requireNonNull(standard(value, connection));
        } else if (type.isArray() && isList && !type.componentType().isPrimitive()) {
            converted = array(value.elements(), type.componentType(), connection);
        } else if (type == Timestamp.class || type == java.util.Date.class) {
            converted = LegacyTimes.timestamp(value, calendar);
        } else if (type == Date.class) {
            converted = LegacyTimes.date(value, calendar);
        } else if (type == Time.class) {
            converted = LegacyTimes.time(value, calendar);
        } else {
            converted = convertPlain(value, type);
        }
        return (T) converted;
    }

    private static Object[] array(List<Value> elements, Class<?> type, Connection connection) {
        return elements.stream()
                .map(element -> element.isNull() ? null : convert(element, type, null, connection))
                .toArray(length -> (Object[]) java.lang.reflect.Array.newInstance(type, length));
    }

    private static Object convertPlain(Value value, Class<?> type) {
        if (type == byte[].class) {
            return bytes(value);
        } else if (type == InputStream.class) {
            return new ByteArrayInputStream(bytes(value));
        } else if (type == Blob.class) {
            return new SheafBlob(bytes(value));
        } else if (type == Reader.class) {
            return new StringReader(value.toString());
        } else if (type == Clob.class || type == NClob.class) {
            return new SheafClob(value.toString());
        }
        return (type != String.class && isText(value) ? parse(value, type) : value).as(type);
    }

    private static boolean isText(Value value) {
        return value.type().name().equals("VARCHAR");
    }

    private static byte[] bytes(Value value) {
        return isText(value) ? value.toString().getBytes(UTF_8) : value.as(byte[].class);
    }

    /** Text as the SQL type that reads as {@code type}. Exact numbers need no such step. */
    private static Value parse(Value text, Class<?> type) {
        if (type == Boolean.class && !text.toString().matches("\\s*[-+.\\d]+\\s*")) {
            return text.cast(SqlType.of("BOOLEAN"));
        } else if (type == Double.class || type == Float.class) {
            return text.cast(SqlType.of("DOUBLE"));
        } else if (Temporal.class.isAssignableFrom(type)) {
            return type == LocalTime.class ? text.cast(SqlType.of("TIME")) : LegacyTimes.parsed(text, "TIMESTAMP");
        }
        return text;
    }

    /** A number, or its text, without its fraction. What is left must fit {@code type}. */
    static Number truncate(Value value, Class<? extends Number> type) {
        Object plain = value.get();
        if (type.isInstance(plain)) {
            return type.cast(plain);
        }
        if (plain instanceof BigDecimal
                || plain instanceof Double
                || plain instanceof Float
                || plain instanceof String) {
            BigDecimal number = value.as(BigDecimal.class);
            // Text such as 1e-999999999 must not be spelled out.
            long wholeDigits = (long) number.precision() - number.scale();
            if (wholeDigits <= 0) {
                return 0;
            } else if (wholeDigits <= MAX_WHOLE_DIGITS) {
                return Value.of(number.setScale(0, RoundingMode.DOWN)).as(type);
            }
        }
        return value.as(type);
    }
}
