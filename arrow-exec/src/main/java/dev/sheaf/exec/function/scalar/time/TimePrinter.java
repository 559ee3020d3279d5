package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.time.CivilCalendar.DAYS_PER_WEEK;

import dev.sheaf.exec.function.scalar.time.TimeFormat.Coded;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Literal;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Piece;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Word;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import java.time.LocalTime;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes one point in time in a {@link TimeFormat}. */
final class TimePrinter {
    /** Null unless the point is an instant. */
    private final @Nullable TimeZone zone;

    private final int offset;
    private final long epochDay;
    private final long civil;
    private final LocalTime time;

    TimePrinter(long point, DataType type, TimeZone ofInstants) {
        long ticksPerDay = Timeline.ticksPerDay(type);
        zone = type.equals(DataType.TIMESTAMPTZ) ? ofInstants : null;
        offset = zone == null ? 0 : zone.offsetAt(point);
        long ticks = zone == null ? point : zone.wallClock(point);
        epochDay = Math.floorDiv(ticks, ticksPerDay);
        civil = CivilCalendar.civil(epochDay);
        time = LocalTime.ofNanoOfDay(Math.floorMod(ticks, ticksPerDay) * (Timeline.NANOS_PER_DAY / ticksPerDay));
    }

    String print(List<Piece> pieces) {
        var text = new StringBuilder();
        for (Piece piece : pieces) {
            switch (piece) {
                case Literal(char character) -> text.append(character);
                case Word(TimeCode code, UnaryOperator<String> style) -> text.append(style.apply(word(code)));
                case Coded(TimeCode code, boolean _) when code.width == 0 -> text.append(word(code));
                case Coded(TimeCode code, boolean isPadded) -> {
                    long number = number(code);
                    String digits = Long.toString(Math.abs(number));
                    // A fraction without its leading zeros would be another number.
                    int padding = isPadded || code.isFraction() ? Math.max(0, code.width - digits.length()) : 0;
                    text.append(number < 0 ? "-" : "")
                            .repeat(code == TimeCode.SPACED_DAY ? ' ' : '0', padding)
                            .append(digits);
                }
            }
        }
        return text.toString();
    }

    private String word(TimeCode code) {
        return switch (code) {
            case MONTH_NAME -> TimeCode.MONTHS.get((int) CivilCalendar.month(civil) - 1);
            case WEEKDAY_NAME -> TimeCode.WEEKDAYS.get((int) CivilCalendar.isoDayOfWeek(epochDay) - 1);
            case SHORT_MONTH_NAME -> word(TimeCode.MONTH_NAME).substring(0, TimeCode.SHORT_NAME_LENGTH);
            case SHORT_WEEKDAY_NAME -> word(TimeCode.WEEKDAY_NAME).substring(0, TimeCode.SHORT_NAME_LENGTH);
            case HALF_OF_DAY -> TimeCode.HALVES_OF_DAY.get(time.getHour() / 12);
            case OFFSET -> TimeZone.offsetText(offset);
            case FULL_OFFSET -> TimeZone.offsetText(offset) + (offset % 3600 == 0 ? ":00" : "");
            case ZONE -> zone == null ? "" : zone.name();
            case EPOCH_SECONDS -> Long.toString(epochDay * Timeline.SECONDS_PER_DAY + time.toSecondOfDay() - offset);
            case OPTIONAL_FRACTION ->
                number(TimeCode.NANOSECONDS) == 0 ? "" : time.toString().substring("00:00:00".length());
            default -> throw new IllegalArgumentException(code + " is a number");
        };
    }

    private long number(TimeCode code) {
        return switch (code) {
            case YEAR -> CivilCalendar.year(civil);
            case SHORT_YEAR -> Math.abs(CivilCalendar.year(civil)) % 100;
            case QUARTER -> (CivilCalendar.month(civil) + 2) / 3;
            case MONTH -> CivilCalendar.month(civil);
            case DAY, SPACED_DAY -> CivilCalendar.day(civil);
            case DAY_OF_YEAR -> CivilCalendar.dayOfYear(epochDay);
            case ISO_YEAR -> CivilCalendar.isoYear(epochDay);
            case ISO_WEEK -> CivilCalendar.isoWeek(epochDay);
            case WEEK_FROM_SUNDAY -> week(number(TimeCode.WEEKDAY_FROM_SUNDAY));
            case WEEK_FROM_MONDAY -> week(number(TimeCode.WEEKDAY_FROM_MONDAY) - 1);
            case WEEKDAY_FROM_MONDAY -> CivilCalendar.isoDayOfWeek(epochDay);
            case WEEKDAY_FROM_SUNDAY -> CivilCalendar.isoDayOfWeek(epochDay) % DAYS_PER_WEEK;
            case HOUR -> time.getHour();
            case HOUR_OF_TWELVE -> (time.getHour() + 11) % 12 + 1;
            case MINUTE -> time.getMinute();
            case SECOND -> time.getSecond();
            case MILLISECONDS -> time.getNano() / 1_000_000;
            case MICROSECONDS -> time.getNano() / 1000;
            case NANOSECONDS -> time.getNano();
            default -> throw new IllegalArgumentException(code + " is no number");
        };
    }

    /** The days before the year's first start of a week are week 0. */
    private long week(long daysIntoWeek) {
        return (CivilCalendar.dayOfYear(epochDay) - 1 - daysIntoWeek + DAYS_PER_WEEK) / DAYS_PER_WEEK;
    }
}
