package dev.sheaf.exec.function.scalar.time;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a {@code %} code of a {@link TimeFormat} stands for. */
enum TimeCode {
    YEAR('Y', 4, 0, 9999),
    SHORT_YEAR('y', 2, 0, 99),
    MONTH('m', 2, 1, 12),
    DAY('d', 2, 1, 31),
    SPACED_DAY('e', 2, 1, 31),
    DAY_OF_YEAR('j', 3, 1, 366),
    ISO_YEAR('G', 4, 0, 9999),
    ISO_WEEK('V', 2, 1, 53),
    WEEK_FROM_SUNDAY('U', 2, 0, 53),
    WEEK_FROM_MONDAY('W', 2, 0, 53),
    WEEKDAY_FROM_MONDAY('u', 1, 1, 7),
    WEEKDAY_FROM_SUNDAY('w', 1, 0, 6),
    HOUR('H', 2, 0, 23),
    HOUR_OF_TWELVE('I', 2, 1, 12),
    MINUTE('M', 2, 0, 59),
    SECOND('S', 2, 0, 59),
    MILLISECONDS('g', 3),
    MICROSECONDS('f', 6),
    NANOSECONDS('n', 9),
    HALF_OF_DAY('p', 0),
    WEEKDAY_NAME('A', 0),
    SHORT_WEEKDAY_NAME('a', 0),
    MONTH_NAME('B', 0),
    SHORT_MONTH_NAME('b', 0),
    OFFSET('z', 0),
    ZONE('Z', 0),
    EPOCH_SECONDS('s', 0),
    QUARTER('q', 1, 1, 4),

    /** {@code %:z}, which always has its minutes. */
    FULL_OFFSET(':', 0),

    /** {@code %.f}: a point and three, six or nine digits, or nothing for a whole second. */
    OPTIONAL_FRACTION('.', 0);

    static final List<String> MONTHS = capitalized(Month.values());
    static final List<String> WEEKDAYS = capitalized(DayOfWeek.values());
    static final List<String> HALVES_OF_DAY = List.of("AM", "PM");
    static final int SHORT_NAME_LENGTH = 3;

    final char letter;

    /** The number of digits, or 0 for a code that is no number. */
    final int width;

    final int least;
    final int greatest;

    TimeCode(char letter, int width) {
        this(letter, width, 0, Integer.MAX_VALUE);
    }

    TimeCode(char letter, int width, int least, int greatest) {
        this.letter = letter;
        this.width = width;
        this.least = least;
        this.greatest = greatest;
    }

    boolean isFraction() {
        return this == MILLISECONDS || this == MICROSECONDS || this == NANOSECONDS;
    }

    private static List<String> capitalized(Enum<?>[] constants) {
        return Stream.of(constants)
                .map(each -> each.name().charAt(0) + each.name().substring(1).toLowerCase(Locale.ROOT))
                .toList();
    }
}
