package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import dev.sheaf.Value;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The dates and times of {@code java.sql}, as PostgreSQL's driver treats them. Each is an instant, which stands for what a
 * clock shows then in the zone of the given calendar, or else in the JVM's. A TIMESTAMPTZ is the instant, and the other
 * types are the clock's reading.
 *
 * <p>Readings go through {@link GregorianCalendar} and not {@code java.time}, because these classes print by its rules:
 * Julian dates before 1582, and no local mean time before a zone's first standard.
 */
@SuppressWarnings({"JavaUtilDate", "JavaInstantGetSecondsGetNano", "JavaLocalDateTimeGetNano"
}) // Nanoseconds are carried apart.
final class LegacyTimes {
    private static final Pattern ENDS_IN_ZONE = Pattern.compile(":\\d\\d(\\.\\d*)?\\s*[-+A-Za-z]");

    private LegacyTimes() {}

    /** A parameter: the reading, which also knows its instant. */
    static Value of(java.util.Date moment, @Nullable Calendar zone) {
        Instant instant =
                moment instanceof Timestamp exact ? exact.toInstant() : Instant.ofEpochMilli(moment.getTime());
        LocalDateTime reading = reading(instant, zone);
        return switch (moment) {
            case Time _ -> Value.of(reading.toLocalTime());
            case Date _ -> {
                LocalDateTime midnight = reading.toLocalDate().atStartOfDay();
                yield Value.of(reading.toLocalDate()).withUtcOffset(offset(midnight, instant(midnight, zone)));
            }
            default -> Value.of(reading).withUtcOffset(offset(reading, instant));
        };
    }

    private static Duration offset(LocalDateTime reading, Instant instant) {
        Instant inUtc = reading.toInstant(ZoneOffset.UTC);
        return Duration.ofSeconds(inUtc.getEpochSecond() - instant.getEpochSecond());
    }

    static Timestamp timestamp(Value value, @Nullable Calendar zone) {
        Value point = parsed(value, "TIMESTAMP");
        return Timestamp.from(
                point.get() instanceof OffsetDateTime zoned ? zoned.toInstant() : instant(reading(point, zone), zone));
    }

    static Date date(Value value, @Nullable Calendar zone) {
        LocalDate day = reading(parsed(value, "TIMESTAMP"), zone).toLocalDate();
        return new Date(instant(day.atStartOfDay(), zone).toEpochMilli());
    }

    static Time time(Value value, @Nullable Calendar zone) {
        boolean hasDate = value.toString().indexOf('-') > 0;
        LocalTime time =
                reading(parsed(value, hasDate ? "TIMESTAMP" : "TIME"), zone).toLocalTime();
        return new Time(instant(time.atDate(LocalDate.EPOCH), zone).toEpochMilli());
    }

    /** Text as a TIMESTAMPTZ if it names a zone, and else as {@code type}. Any other value stays as it is. */
    static Value parsed(Value value, String type) {
        return value.get() instanceof String text
                ? value.cast(SqlType.of(ENDS_IN_ZONE.matcher(text).find() ? "TIMESTAMPTZ" : type))
                : value;
    }

    private static LocalDateTime reading(Value point, @Nullable Calendar zone) {
        return switch (point.get()) {
            case OffsetDateTime zoned -> reading(zoned.toInstant(), zone);
            case LocalTime time -> time.atDate(LocalDate.EPOCH);
            case null, default -> point.as(LocalDateTime.class);
        };
    }

    private static LocalDateTime reading(Instant instant, @Nullable Calendar zone) {
        Calendar clock = clock(zone);
        clock.setTimeInMillis(instant.toEpochMilli());
        int year = clock.get(Calendar.YEAR);
        // Adding the days keeps a Julian 29 February, which the ISO calendar may lack, from being an error.
        return LocalDate.of(
                        clock.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
                        clock.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(clock.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        clock.get(Calendar.HOUR_OF_DAY),
                        clock.get(Calendar.MINUTE),
                        clock.get(Calendar.SECOND),
                        instant.getNano());
    }

    private static Instant instant(LocalDateTime reading, @Nullable Calendar zone) {
        Calendar clock = clock(zone);
        clock.clear();
        int year = reading.getYear();
        clock.set(Calendar.ERA, year > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
        clock.set(year > 0 ? year : 1 - year, reading.getMonthValue() - 1, reading.getDayOfMonth());
        clock.set(Calendar.HOUR_OF_DAY, reading.getHour());
        clock.set(Calendar.MINUTE, reading.getMinute());
        clock.set(Calendar.SECOND, reading.getSecond());
        return Instant.ofEpochMilli(clock.getTimeInMillis()).plusNanos(reading.getNano());
    }

    /** Only the zone of the application's calendar counts, since that may count Buddhist years. */
    private static Calendar clock(@Nullable Calendar zone) {
        return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone());
    }
}
