package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.Uuids;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/** Turns the values of a result into the Java classes that an application asks for. */
public final class JavaValues {
    private JavaValues() {}

    /** The value as the usual class of its type. */
    public static @Nullable Object natural(Scalar value) {
        if (value.type().isNested() && !value.isNull()) {
            return value.toCollection(JavaValues::natural);
        }
        Object object = value.toObject();
        return object instanceof Interval(int months, int days, long micros)
                ? new PeriodDuration(Period.of(0, months, days), Duration.of(micros, ChronoUnit.MICROS))
                : object;
    }

    /** As {@link #convert}, where NULL has no place. */
    public static <T> T require(Scalar value, Class<T> type) {
        return require(value, type, TimeZone.UTC);
    }

    public static <T> T require(Scalar value, Class<T> type, TimeZone zone) {
        T converted = convert(value, type, zone);
        if (converted == null) {
            throw new SheafException(ErrorKind.DATA, "Cannot read NULL as " + type.getSimpleName());
        }
        return converted;
    }

    /** The value as {@code type}. A number must fit exactly unless {@code type} is a float; a timestamp gives its parts, as a cast in {@code zone} does. */
    public static <T> @Nullable T convert(Scalar value, Class<T> type, TimeZone zone) {
        if (type == Scalar.class) {
            return type.cast(value);
        }
        Object object = natural(value);
        if (object == null || type.isInstance(object)) {
            return type.cast(object);
        }
        if (type == String.class) {
            return type.cast(TextForms.format(value, zone));
        }
        Object converted;
        try {
            converted = switch (object) {
                case Number number -> convertNumber(number, type);
                case Boolean truth -> convertNumber(truth ? 1 : 0, type);
                case String text
                when type == UUID.class -> {
                    byte[] bytes = Uuids.parse(text.strip());
                    yield bytes == null ? null : Uuids.of(bytes);
                }
                case String text -> convertNumber(new BigDecimal(text.strip()), type);
                case LocalDate date -> convertReading(date.atStartOfDay(), type, zone);
                case LocalDateTime moment -> convertReading(moment, type, zone);
                case OffsetDateTime moment ->
                    type == Instant.class
                            ? moment.toInstant()
                            : convertReading(
                                    moment.toLocalDateTime().plusSeconds(zone.offsetAt(value.low())), type, zone);
                default -> null;
            };
        } catch (ArithmeticException _) {
            throw new SheafException(SqlState.OUT_OF_RANGE, complaint(value, type));
        } catch (NumberFormatException _) {
            converted = null;
        }
        if (converted == null) {
            throw unreadable(value, type);
        }
        return type.cast(converted);
    }

    public static SheafException unreadable(Scalar value, Class<?> type) {
        return new SheafException(ErrorKind.DATA, complaint(value, type));
    }

    private static String complaint(Scalar value, Class<?> type) {
        return "Cannot read the " + value.type() + " " + value + " as " + type.getSimpleName();
    }

    private static @Nullable Object convertNumber(Number number, Class<?> type) {
        if (type == Double.class) {
            return number.doubleValue();
        } else if (type == Float.class) {
            return number.floatValue();
        } else if (type == Long.class) {
            return decimal(number).longValueExact();
        } else if (type == Integer.class) {
            return decimal(number).intValueExact();
        } else if (type == Short.class) {
            return decimal(number).shortValueExact();
        } else if (type == Byte.class) {
            return decimal(number).byteValueExact();
        } else if (type == BigInteger.class) {
            return decimal(number).toBigIntegerExact();
        } else if (type == Boolean.class) {
            return decimal(number).signum() != 0;
        }
        return type == BigDecimal.class ? decimal(number) : null;
    }

    private static BigDecimal decimal(Number number) {
        return switch (number) {
            case BigDecimal decimal -> decimal;
            case Double _, Float _ -> new BigDecimal(number.toString());
            default -> BigDecimal.valueOf(number.longValue());
        };
    }

    private static @Nullable Object convertReading(LocalDateTime moment, Class<?> type, TimeZone zone) {
        if (type == LocalDateTime.class) {
            return moment;
        } else if (type == LocalDate.class) {
            return moment.toLocalDate();
        } else if (type == LocalTime.class) {
            return moment.toLocalTime();
        }
        OffsetDateTime instant = moment.minusSeconds(zone.offsetAtReading(moment.toEpochSecond(ZoneOffset.UTC)))
                .atOffset(ZoneOffset.UTC);
        if (type == Instant.class) {
            return instant.toInstant();
        }
        return type == OffsetDateTime.class ? instant : null;
    }
}
