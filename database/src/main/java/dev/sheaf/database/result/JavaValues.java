package dev.sheaf.database.result;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.TextForms;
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
        T converted = convert(value, type);
        if (converted == null) {
            throw new SheafException(ErrorKind.DATA, "Cannot read NULL as " + type.getSimpleName());
        }
        return converted;
    }

    /** The value as {@code type}. A number must fit exactly unless {@code type} is a float; a timestamp gives its parts. */
    public static <T> @Nullable T convert(Scalar value, Class<T> type) {
        if (type == Scalar.class) {
            return type.cast(value);
        }
        Object object = natural(value);
        if (object == null || type.isInstance(object)) {
            return type.cast(object);
        }
        if (type == String.class) {
            return type.cast(TextForms.format(value));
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
                case LocalDate date -> convertMoment(date.atStartOfDay(), type);
                case LocalDateTime moment -> convertMoment(moment, type);
                case OffsetDateTime moment -> convertMoment(moment.toLocalDateTime(), type);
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

    /** A moment without a zone is in UTC, as it is for a cast to TIMESTAMPTZ. */
    private static @Nullable Object convertMoment(LocalDateTime moment, Class<?> type) {
        if (type == LocalDateTime.class) {
            return moment;
        } else if (type == LocalDate.class) {
            return moment.toLocalDate();
        } else if (type == LocalTime.class) {
            return moment.toLocalTime();
        } else if (type == Instant.class) {
            return moment.toInstant(ZoneOffset.UTC);
        }
        return type == OffsetDateTime.class ? moment.atOffset(ZoneOffset.UTC) : null;
    }
}
