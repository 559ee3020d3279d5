package dev.sheaf.datasource.json;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateText;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;

/**
 * The dates and times among strings. Only the spellings of ISO 8601 count, since only they are never ambiguous. The survey
 * and the scan both read them here, so a detected type holds its values. Reused from value to value.
 */
final class IsoText {
    private static final String DAY = "0000-00-00";
    private static final String CLOCK = "00:00:00";
    private static final int MICROSECOND_CLOCK = "00:00:00.000000".length();

    private final DateText date = new DateText();

    JsonKind read(byte[] text, int from, int to) {
        if (startsAs(DAY, text, from, to) && isPlainEnd(text[to - 1]) && date.read(text, from, to)) {
            if (date.hasZone()) {
                return JsonKind.TIMESTAMPTZ;
            }
            return date.hasTime() ? JsonKind.TIMESTAMP : JsonKind.DATE;
        }
        boolean isTime = startsAs(CLOCK, text, from, to)
                && to - from <= MICROSECOND_CLOCK
                && isPlainEnd(text[to - 1])
                && date.readTime(text, from, to);
        return isTime ? JsonKind.TIME : JsonKind.TEXT;
    }

    /** The last string that was read. */
    DateText date() {
        return date;
    }

    /** Whether the last string, of this kind, is a value of the type as it stands. */
    boolean fits(JsonKind kind, DataType type) {
        return switch (kind) {
            case DATE -> type.kind() == TypeKind.DATE;
            case TIME -> type.kind() == TypeKind.TIME;
            case TIMESTAMP -> type.kind() == TypeKind.TIMESTAMP || fitsNanoseconds(type);
            case TIMESTAMPTZ -> type.kind() == TypeKind.TIMESTAMPTZ || fitsNanoseconds(type);
            default -> false;
        };
    }

    private boolean fitsNanoseconds(DataType type) {
        return type.kind() == TypeKind.TIMESTAMP_NS
                && date.offsetSeconds() == 0
                && Math.abs(day()) < Long.MAX_VALUE / Timeline.NANOS_PER_DAY;
    }

    /** The last string as a value of a type that it {@link #fits}. */
    long value(DataType type) {
        long micros = date.nanos() / Timeline.NANOS_PER_MICRO;
        return switch (type.kind()) {
            case DATE -> day();
            case TIME -> micros;
            case TIMESTAMP_NS -> day() * Timeline.NANOS_PER_DAY + date.nanos();
            default -> day() * Interval.MICROS_PER_DAY + micros - date.offsetSeconds() * Timeline.MICROS_PER_SECOND;
        };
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
