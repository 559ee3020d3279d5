package dev.sheaf.exec.function.scalar.time;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.kernel.Failures;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A format of {@code strftime} and {@code strptime}, translated to the JDK's formatter. */
public final class TimeFormat {
    private static final int DEFAULT_YEAR = 1900;

    /** Two digits mean a year from this one on. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private static final int MAX_YEAR_DIGITS = 7;

    private final String codes;
    private final DateTimeFormatter formatter;

    private TimeFormat(String codes, DateTimeFormatterBuilder builder) {
        this.codes = codes;
        formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    public static TimeFormat forPrinting(String codes) {
        var builder = new DateTimeFormatterBuilder();
        new Translation(builder, false).append(codes);
        return new TimeFormat(codes, builder);
    }

    /** Leading zeros are optional, and what the format leaves out is that of 1900-01-01 00:00. */
    public static TimeFormat forParsing(String codes) {
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        var translation = new Translation(builder, true);
        translation.append(codes);
        translation.addDefaults();
        return new TimeFormat(codes, builder);
    }

    public String print(long ticks, DataType type) {
        long ticksPerDay = Timeline.ticksPerDay(type);
        long nanos = Math.floorMod(ticks, ticksPerDay) * (Timeline.NANOS_PER_DAY / ticksPerDay);
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(ticks, ticksPerDay));
        return formatter.format(OffsetDateTime.of(date, LocalTime.ofNanoOfDay(nanos), ZoneOffset.UTC));
    }

    /** Microseconds since 1970 in UTC. */
    public long parse(String text) {
        try {
            TemporalAccessor parsed = formatter.parse(text.strip());
            long offset = parsed.isSupported(OFFSET_SECONDS) ? parsed.getLong(OFFSET_SECONDS) : 0;
            long micros = LocalTime.from(parsed).toNanoOfDay() / Timeline.NANOS_PER_MICRO;
            return Timeline.ticksExact(
                    LocalDate.from(parsed).toEpochDay(),
                    micros - offset * Timeline.MICROS_PER_SECOND,
                    Interval.MICROS_PER_DAY);
        } catch (DateTimeException _) {
            throw Failures.data("Cannot parse '" + text + "' with the format '" + codes + "'");
        }
    }

    private static final class Translation {
        private final DateTimeFormatterBuilder builder;
        private final boolean isForParsing;
        private final Set<Character> seen = new HashSet<>();

        Translation(DateTimeFormatterBuilder builder, boolean isForParsing) {
            this.builder = builder;
            this.isForParsing = isForParsing;
        }

        void append(String codes) {
            int i = 0;
            while (i < codes.length()) {
                char character = codes.charAt(i++);
                if (character != '%') {
                    builder.appendLiteral(character);
                    continue;
                }
                boolean isPadded = !codes.startsWith("-", i);
                i += isPadded ? 0 : 1;
                if (i == codes.length()) {
                    throw Failures.data("The format '" + codes + "' ends in the middle of a code");
                }
                appendCode(codes.charAt(i++), isPadded);
            }
        }

        private void appendCode(char code, boolean isPadded) {
            seen.add(code);
            switch (code) {
                case 'Y' -> appendYear(YEAR);
                case 'G' -> appendYear(IsoFields.WEEK_BASED_YEAR);
                case 'y' -> builder.appendValueReduced(YEAR, 2, 2, FIRST_SHORT_YEAR);
                case 'm' -> appendNumber(MONTH_OF_YEAR, 2, isPadded);
                case 'd' -> appendNumber(DAY_OF_MONTH, 2, isPadded);
                case 'j' -> appendNumber(DAY_OF_YEAR, 3, isPadded);
                case 'V' -> appendNumber(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, isPadded);
                case 'U' -> appendNumber(weeksFromFirst(DayOfWeek.SUNDAY), 2, isPadded);
                case 'W' -> appendNumber(weeksFromFirst(DayOfWeek.MONDAY), 2, isPadded);
                case 'u' -> appendNumber(DAY_OF_WEEK, 1, isPadded);
                case 'w' -> builder.appendText(DAY_OF_WEEK, daysFromSunday());
                case 'H' -> appendNumber(HOUR_OF_DAY, 2, isPadded);
                case 'I' -> appendNumber(CLOCK_HOUR_OF_AMPM, 2, isPadded);
                case 'M' -> appendNumber(MINUTE_OF_HOUR, 2, isPadded);
                case 'S' -> appendNumber(SECOND_OF_MINUTE, 2, isPadded);
                case 'g' -> appendFraction(3);
                case 'f' -> appendFraction(6);
                case 'n' -> appendFraction(9);
                case 'p' -> builder.appendText(AMPM_OF_DAY, TextStyle.SHORT);
                case 'a' -> builder.appendText(DAY_OF_WEEK, TextStyle.SHORT);
                case 'A' -> builder.appendText(DAY_OF_WEEK, TextStyle.FULL);
                case 'b', 'h' -> builder.appendText(MONTH_OF_YEAR, TextStyle.SHORT);
                case 'B' -> builder.appendText(MONTH_OF_YEAR, TextStyle.FULL);
                case 'z' -> builder.appendOffset("+HH:mm", isForParsing ? "Z" : "+00");
                case 'F', 'x' -> append("%Y-%m-%d");
                case 'T', 'X' -> append("%H:%M:%S");
                case 'c' -> append("%F %T");
                case '%' -> builder.appendLiteral('%');
                default ->
                    throw new SheafException(ErrorKind.UNSUPPORTED, "Unsupported code in a time format: %" + code);
            }
        }

        /** The parser can split digits that touch, as in {@code %d%m%Y}, only if their widths are fixed. */
        private void appendYear(TemporalField field) {
            if (isForParsing) {
                builder.appendValue(field, 4);
            } else {
                builder.appendValue(field, 4, MAX_YEAR_DIGITS, SignStyle.NORMAL);
            }
        }

        private void appendNumber(TemporalField field, int width, boolean isPadded) {
            builder.appendValue(field, isPadded ? width : 1, width, SignStyle.NOT_NEGATIVE);
        }

        private void appendFraction(int digits) {
            builder.appendFraction(NANO_OF_SECOND, digits, digits, false);
        }

        /** The days before the year's first such day are week 0. */
        private static TemporalField weeksFromFirst(DayOfWeek day) {
            return WeekFields.of(day, CivilCalendar.DAYS_PER_WEEK).weekOfYear();
        }

        private static Map<Long, String> daysFromSunday() {
            return LongStream.rangeClosed(1, CivilCalendar.DAYS_PER_WEEK)
                    .boxed()
                    .collect(Collectors.toMap(day -> day, day -> Long.toString(day % CivilCalendar.DAYS_PER_WEEK)));
        }

        void addDefaults() {
            if (!seen.contains('V')) {
                builder.parseDefaulting(YEAR, DEFAULT_YEAR);
            }
            if (!seen.contains('V') && !seen.contains('j')) {
                builder.parseDefaulting(MONTH_OF_YEAR, 1).parseDefaulting(DAY_OF_MONTH, 1);
            }
            builder.parseDefaulting(seen.contains('I') ? AMPM_OF_DAY : HOUR_OF_DAY, 0)
                    .parseDefaulting(MINUTE_OF_HOUR, 0)
                    .parseDefaulting(SECOND_OF_MINUTE, 0);
        }
    }
}
