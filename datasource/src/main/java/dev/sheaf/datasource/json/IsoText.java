package dev.sheaf.datasource.json;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateText;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;

/**
 * The dates and times among strings. Only the spellings of ISO 8601 count, since only they are never ambiguous. The survey
 * and the scan both read them here, so a detected type holds its values. Reused from value to value.
 */
final class IsoText {
    private static final String DAY = "0000-00-00";
    private static final String CLOCK = "00:00:00";
    private static final int MICROSECOND_CLOCK = "00:00:00.000000".length();

    /** The days that lie wholly within the range of TIMESTAMP_NS, before and after 1970. */
    private static final long NANOSECOND_DAYS = Long.MAX_VALUE / Timeline.NANOS_PER_DAY;

    private final DateText date = new DateText();

    /** The {@linkplain JsonKind kinds} of a string. */
    int read(byte[] text, int from, int to) {
        if (startsAs(DAY, text, from, to)) {
            return isPlainEnd(text[to - 1]) && date.read(text, from, to)
                    ? kindsOfPoint(to - from - DAY.length() - 1)
                    : JsonKind.TEXT.bit();
        }
        boolean isTime = startsAs(CLOCK, text, from, to)
                && to - from <= MICROSECOND_CLOCK
                && isPlainEnd(text[to - 1])
                && date.readTime(text, from, to);
        return (isTime ? JsonKind.TIME : JsonKind.TEXT).bit();
    }

    /** The last string as a value of {@code type}, which must hold its kinds. */
    long value(DataType type) {
        long micros = date.nanos() / Timeline.NANOS_PER_MICRO;
        return switch (type.kind()) {
            case DATE -> day();
            case TIME -> micros;
            case TIMESTAMP_NS -> day() * Timeline.NANOS_PER_DAY + date.nanos();
            default -> day() * Interval.MICROS_PER_DAY + micros - date.offsetSeconds() * Timeline.MICROS_PER_SECOND;
        };
    }

    private int kindsOfPoint(int clockLength) {
        if (!date.hasTime()) {
            return JsonKind.DATE.bit();
        }
        if (date.hasZone()) {
            return JsonKind.TIMESTAMPTZ.bit();
        }
        boolean isInRange = day() >= -NANOSECOND_DAYS && day() < NANOSECOND_DAYS;
        boolean needsNanoseconds =
                date.nanos() % Timeline.NANOS_PER_MICRO != 0 || (isInRange && clockLength > MICROSECOND_CLOCK);
        return (needsNanoseconds ? JsonKind.TIMESTAMP_NS : JsonKind.TIMESTAMP).bit()
                | (isInRange ? 0 : JsonKind.BEYOND_NANOSECONDS.bit());
    }

    private long day() {
        return date.epochDay(Convention.DAY_FIRST);
    }

    /** In {@code form}, a zero stands for any digit. */
    private static boolean startsAs(String form, byte[] text, int from, int to) {
        if (to - from < form.length()) {
            return false;
        }
        for (int i = 0; i < form.length(); i++) {
            if (form.charAt(i) == '0' ? !isDigit(text[from + i]) : text[from + i] != form.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** {@link DateText} also reads the likes of PM and UTC. */
    private static boolean isPlainEnd(byte last) {
        return isDigit(last) || last == 'Z';
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
