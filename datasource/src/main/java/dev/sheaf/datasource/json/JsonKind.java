package dev.sheaf.datasource.json;

import java.time.YearMonth;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What all the values at one place in some JSON rows have in common. */
enum JsonKind {
    NULL,
    BOOLEAN,
    // Each number holds those before it.
    INTEGER,
    BIG_INTEGER,
    FRACTION,
    // Strings.
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMP_NS,
    TIMESTAMPTZ,
    TEXT,
    ARRAY,
    OBJECT,
    /** Nothing. Such values are read as text: a string as itself, and anything else as its JSON. */
    MIXED;

    private static final Set<JsonKind> NUMBERS = EnumSet.range(INTEGER, FRACTION);
    private static final Set<JsonKind> STRINGS = EnumSet.range(DATE, TEXT);
    private static final Set<JsonKind> LOCAL_TIMESTAMPS = EnumSet.of(TIMESTAMP, TIMESTAMP_NS);
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern CLOCK = Pattern.compile("([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?");
    private static final Pattern MOMENT = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T](?:[01]\\d|2[0-3]):[0-5]\\d"
            + "(?::[0-5]\\d(?:\\.\\d{1,6}(?<nanos>\\d{1,3})?)?)?(?<zone>Z|[+-](?:0\\d|1[0-4])(?::?[0-5]\\d)?)?");

    JsonKind union(JsonKind other) {
        if (this == other || other == NULL) {
            return this;
        }
        if (this == NULL) {
            return other;
        }
        if ((NUMBERS.contains(this) && NUMBERS.contains(other))
                || (LOCAL_TIMESTAMPS.contains(this) && LOCAL_TIMESTAMPS.contains(other))) {
            return compareTo(other) > 0 ? this : other;
        }
        return isString() && other.isString() ? TEXT : MIXED;
    }

    boolean isString() {
        return STRINGS.contains(this);
    }

    /** Only the spellings of ISO 8601 are dates and times, since only they are never ambiguous. */
    static JsonKind ofString(String text) {
        Matcher moment = MOMENT.matcher(text);
        if (moment.matches() && startsWithRealDay(text)) {
            if (moment.group("zone") != null) {
                return TIMESTAMPTZ;
            }
            return moment.group("nanos") == null ? TIMESTAMP : TIMESTAMP_NS;
        }
        if (DAY.matcher(text).matches() && startsWithRealDay(text)) {
            return DATE;
        }
        return CLOCK.matcher(text).matches() ? TIME : TEXT;
    }

    private static boolean startsWithRealDay(String text) {
        int year = Integer.parseInt(text, 0, 4, 10);
        int month = Integer.parseInt(text, 5, 7, 10);
        int day = Integer.parseInt(text, 8, 10, 10);
        return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day);
    }
}
