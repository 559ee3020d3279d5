package dev.sheaf.jdbc;

import dev.sheaf.database.result.JavaValues;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Adds the date and time classes of {@code java.sql} to what {@link JavaValues} converts. */
final class JdbcValues {
    private JdbcValues() {}

    /**
     * The value as the class that {@link JdbcType} names. {@link Date} and {@link Timestamp} live in the JVM's zone and
     * the Julian calendar, and would turn some values into others: 02:30 on the night that clocks skip that hour, or a
     * year before the first. Those values keep their {@code java.time} class.
     */
    static @Nullable Object standard(Scalar value) {
        if (value.type().isNested() && !value.isNull()) {
            return value.type().kind() == TypeKind.LIST
                    ? new SheafArray(value)
                    : value.toCollection(JdbcValues::standard);
        }
        return switch (value.toObject()) {
            case null -> null;
            case LocalDate date -> {
                Date legacy = Date.valueOf(date);
                yield legacy.toLocalDate().equals(date) ? legacy : date;
            }
            case LocalDateTime moment -> {
                Timestamp legacy = Timestamp.valueOf(moment);
                yield legacy.toLocalDateTime().equals(moment) ? legacy : moment;
            }
            case Interval _ -> JavaValues.convert(value, String.class);
            case Object other -> other;
        };
    }

    /** A value without a zone is taken to be in the zone of {@code calendar}, or else in the JVM's. */
    static <T> @Nullable T convert(Scalar value, Class<T> type, @Nullable Calendar calendar) throws SQLException {
        if (value.isNull()) {
            return null;
        }
        try {
            if (type == Timestamp.class) {
                return type.cast(timestamp(value, calendar));
            } else if (type == Date.class) {
                LocalDate date = JavaValues.require(value, LocalDate.class);
                return type.cast(new Date(inZone(date.atStartOfDay(), calendar).getTime()));
            } else if (type == Time.class) {
                LocalTime time = JavaValues.require(value, LocalTime.class).truncatedTo(ChronoUnit.MILLIS);
                return type.cast(
                        new Time(inZone(time.atDate(LocalDate.EPOCH), calendar).getTime()));
            }
            boolean isStandard =
                    type == Object.class || (type == Array.class && value.type().kind() == TypeKind.LIST);
            return isStandard ? type.cast(standard(value)) : JavaValues.convert(value, type);
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
    }

    private static Timestamp timestamp(Scalar value, @Nullable Calendar calendar) {
        return value.type().kind() == TypeKind.TIMESTAMPTZ
                ? Timestamp.from(JavaValues.require(value, Instant.class))
                : inZone(JavaValues.require(value, LocalDateTime.class), calendar);
    }

    private static Timestamp inZone(LocalDateTime moment, @Nullable Calendar calendar) {
        return calendar == null
                ? Timestamp.valueOf(moment)
                : Timestamp.from(
                        moment.atZone(calendar.getTimeZone().toZoneId()).toInstant());
    }
}
