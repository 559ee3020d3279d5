package dev.sheaf.exec.time;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units of interval text, {@code date_trunc} and {@code date_diff}. Each is whole months, days or microseconds. */
public enum CalendarUnit {
    MILLENNIUM(12_000, 0, 0, "millennia", "millenniums", "mil", "mils"),
    CENTURY(1200, 0, 0, "centuries", "cent", "c"),
    DECADE(120, 0, 0, "decades", "dec", "decs"),
    YEAR(12, 0, 0, "years", "yr", "yrs", "y"),
    QUARTER(3, 0, 0, "quarters", "qtr"),
    MONTH(1, 0, 0, "months", "mon", "mons"),
    WEEK(0, 7, 0, "weeks", "w"),
    DAY(0, 1, 0, "days", "d"),
    HOUR(0, 0, Timeline.MICROS_PER_HOUR, "hours", "hr", "hrs", "h"),
    MINUTE(0, 0, Timeline.MICROS_PER_MINUTE, "minutes", "min", "mins", "m"),
    SECOND(0, 0, Timeline.MICROS_PER_SECOND, "seconds", "sec", "secs", "s"),
    MILLISECOND(0, 0, 1000, "milliseconds", "msec", "msecs", "msecond", "mseconds", "ms"),
    MICROSECOND(0, 0, 1, "microseconds", "usec", "usecs", "usecond", "useconds", "us");

    private final int months;
    private final int days;
    private final long micros;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> otherNames;

    CalendarUnit(int months, int days, long micros, String... otherNames) {
        this.months = months;
        this.days = days;
        this.micros = micros;
        this.otherNames = List.of(otherNames);
    }

    public static @Nullable CalendarUnit find(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        for (CalendarUnit unit : values()) {
            if (unit.name().equalsIgnoreCase(name) || unit.otherNames.contains(lowerCase)) {
                return unit;
            }
        }
        return null;
    }

    public static CalendarUnit named(String name) {
        CalendarUnit unit = find(name);
        if (unit == null) {
            List<String> names = Stream.of(values())
                    .map(known -> known.name().toLowerCase(Locale.ROOT))
                    .toList();
            throw new SheafException(
                    ErrorKind.INVALID, "Unknown unit of time \"" + name + "\"" + Suggestions.hint(name, names));
        }
        return unit;
    }

    public int months() {
        return months;
    }

    public int days() {
        return days;
    }

    public long micros() {
        return micros;
    }
}
