package dev.sheaf.datasource.csv.value;

import static dev.sheaf.datasource.csv.value.DigitWords.pair;

import dev.sheaf.datasource.csv.value.DigitWords.Template;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Reads {@code 2025-04-03}, {@code 3/4/2025}, {@code 03.04.2025}, {@code 3 Apr 2025} or {@code April 3, 2025}, each
 * with an optional time such as {@code T14:05:09.5+02:00} or {@code 2:05 PM}. A year that does not come first may have
 * two digits, which mean 1969 to 2068, as in {@code strptime}. Reused from value to value; the accessors describe the last one that was read.
 */
public final class DateText extends ValueCursor {
    /** The epoch day of a date that the calendar does not have. */
    public static final long NO_DAY = Long.MIN_VALUE;

    private static final int YEAR_DIGITS = 4;
    private static final int SHORT_YEAR_DIGITS = 2;
    private static final int FIRST_SHORT_YEAR = 1969;
    private static final int CENTURY = 100;
    private static final int SHORT_NAME = 3;
    private static final int FRACTION_DIGITS = 9;
    private static final int MAX_OFFSET_HOURS = 18;
    private static final List<String> MONTHS = Arrays.stream(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final List<String> SHORT_MONTHS =
            MONTHS.stream().map(name -> name.substring(0, SHORT_NAME)).toList();

    private static final int[] MONTH_DAYS =
            Arrays.stream(Month.values()).mapToInt(Month::minLength).toArray();

    private static final Template YEAR_AND_MONTH = Template.of("0000-00-");
    private static final Template SHORT_DAY = Template.of("00-00-00");
    private static final Template CLOCK = Template.of("00:00:00");
    private static final int DAY_LENGTH = "2025-04-03".length();
    private static final int SECONDS_LENGTH = "2025-04-03 14:05:09".length();

    private long dayFirst;
    private long monthFirst;
    private int separator;
    private boolean hasShortYear;
    private boolean isShort;
    private boolean fitsYearFirst;
    private int firstPart;
    private int lastPart;
    private boolean hasTime;
    private boolean hasZone;
    private long nanos;
    private int offsetSeconds;

    /** Reads a date, with or without a time, that exists in at least one order. */
    public boolean read(byte[] bytes, int from, int to) {
        nanos = 0;
        offsetSeconds = 0;
        hasZone = false;
        return readIso(bytes, from, to) || readAnySpelling(bytes, from, to);
    }

    /** The spelling of most programs, a word at a time. What it refuses may still be a date. */
    private boolean readIso(byte[] bytes, int from, int to) {
        hasTime = to - from >= SECONDS_LENGTH;
        if (!hasTime && to - from != DAY_LENGTH) {
            return false;
        }
        long start = YEAR_AND_MONTH.read(bytes, from);
        long day = SHORT_DAY.read(bytes, from + 2);
        separator = '-';
        isShort = false;
        if ((start | day) < 0 || !setDate(CENTURY * pair(start, 0) + pair(day, 0), pair(day, 3), pair(day, 6))) {
            return false;
        }
        if (!hasTime) {
            return true;
        }
        long clock = CLOCK.read(bytes, from + DAY_LENGTH + 1);
        if (clock < 0 || (bytes[from + DAY_LENGTH] != ' ' && bytes[from + DAY_LENGTH] != 'T')) {
            return false;
        }
        if (to - from == SECONDS_LENGTH) {
            return setClock(pair(clock, 0), pair(clock, 3), pair(clock, 6), 0);
        }
        open(bytes, from, to);
        position = from + SECONDS_LENGTH;
        return setClock(pair(clock, 0), pair(clock, 3), pair(clock, 6), accept('.') ? readFraction() : 0)
                && readZone()
                && atEnd();
    }

    private boolean readAnySpelling(byte[] bytes, int from, int to) {
        open(bytes, from, to);
        offsetSeconds = 0;
        if (!readDate() || (dayFirst == NO_DAY && monthFirst == NO_DAY)) {
            return false;
        }
        hasTime = !atEnd();
        if (!hasTime) {
            return true;
        }
        accept(',');
        return (accept('T') || accept(' ')) && readClock() && readZone() && atEnd();
    }

    /** Reads a time of day alone. The likes of {@code 3:45} are more often durations or scores, and are refused. */
    public boolean readTime(byte[] bytes, int from, int to) {
        open(bytes, from, to);
        return end - position > "3:45".length() && readClock() && atEnd();
    }

    public long epochDay(Convention order) {
        return order == Convention.DAY_FIRST ? dayFirst : monthFirst;
    }

    /** Whether points separate its parts, which no country that puts the month first does. */
    public boolean isDotted() {
        return separator == '.';
    }

    /** Whether it is three numbers of up to two digits, as {@code 21/10/23} is. */
    public boolean isShort() {
        return isShort;
    }

    /** Whether a short date would also exist as year, month and day. */
    public boolean fitsYearFirst() {
        return fitsYearFirst;
    }

    /** Of a short date. */
    public int firstPart() {
        return firstPart;
    }

    /** Of a short date. */
    public int lastPart() {
        return lastPart;
    }

    public boolean hasTime() {
        return hasTime;
    }

    public boolean hasZone() {
        return hasZone;
    }

    /** Whether its time is finer than a microsecond. */
    public boolean hasNanos() {
        return nanos % Timeline.NANOS_PER_MICRO != 0;
    }

    /** Since midnight. */
    public long nanos() {
        return nanos;
    }

    /** Ahead of UTC. */
    public int offsetSeconds() {
        return offsetSeconds;
    }

    private boolean readDate() {
        separator = 0;
        isShort = false;
        if (!atDigit()) {
            return readDateFromMonthName();
        }
        int start = position;
        int first = number(1, YEAR_DIGITS);
        int firstDigits = position - start;
        separator = atEnd() ? 0 : data[position++];
        if (separator != '-' && separator != '/' && separator != '.' && separator != ' ') {
            return false;
        }
        if (!atDigit()) {
            int month = monthName();
            return firstDigits <= 2 && accept(separator) && setDate(year(), month, first);
        }
        int second = number(1, 2);
        boolean isPadded = position - start == "21/10".length();
        if (separator == ' ' || !accept(separator)) {
            return false;
        }
        if (firstDigits == YEAR_DIGITS) {
            return setDate(first, second, number(1, 2));
        }
        int year = year();
        dayFirst = epochDay(year, second, first);
        monthFirst = epochDay(year, first, second);
        if (!hasShortYear) {
            return firstDigits <= 2;
        }
        isShort = true;
        firstPart = first;
        lastPart = year % CENTURY;
        fitsYearFirst = isPadded && epochDay(fullYear(first), second, lastPart) != NO_DAY;
        // The likes of 1.2.10 and 3-1-12 are versions and scores.
        return firstDigits <= 2 && (isPadded || separator == '/');
    }

    private boolean readDateFromMonthName() {
        int month = monthName();
        int day = accept(' ') ? number(1, 2) : -1;
        accept(',');
        return accept(' ') && setDate(year(), month, day);
    }

    private int year() {
        int start = position;
        int year = number(SHORT_YEAR_DIGITS, YEAR_DIGITS);
        hasShortYear = position - start == SHORT_YEAR_DIGITS;
        if (hasShortYear) {
            return fullYear(year);
        }
        return position - start == YEAR_DIGITS ? year : -1;
    }

    private static int fullYear(int shortYear) {
        return FIRST_SHORT_YEAR + Math.floorMod(shortYear - FIRST_SHORT_YEAR, CENTURY);
    }

    private int monthName() {
        for (int i = 0; i < MONTHS.size(); i++) {
            if (acceptWord(MONTHS.get(i)) || acceptWord(SHORT_MONTHS.get(i))) {
                return i + 1;
            }
        }
        return -1;
    }

    private boolean setDate(int year, int month, int day) {
        dayFirst = epochDay(year, month, day);
        monthFirst = dayFirst;
        return dayFirst != NO_DAY;
    }

    private static long epochDay(int year, int month, int day) {
        boolean exists = year > 0
                && month >= 1
                && month <= MONTH_DAYS.length
                && day >= 1
                && (day <= MONTH_DAYS[month - 1] || CivilCalendar.exists(year, month, day));
        return exists ? CivilCalendar.epochDay(year, month, day) : NO_DAY;
    }

    private boolean readClock() {
        int hour = number(1, 2);
        int minute = accept(':') ? number(2, 2) : -1;
        boolean hasSeconds = accept(':');
        int second = hasSeconds ? number(2, 2) : 0;
        long fraction = hasSeconds && accept('.') ? readFraction() : 0;
        skipBlanks();
        boolean afternoon = acceptWord("pm");
        if (afternoon || acceptWord("am")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
        }
        return setClock(hour, minute, second, fraction);
    }

    private boolean setClock(int hour, int minute, int second, long fraction) {
        nanos = ((hour * 60L + minute) * 60 + second) * Timeline.NANOS_PER_SECOND + fraction;
        return (hour | minute | second | fraction) >= 0 && hour < 24 && minute < 60 && second < 60;
    }

    private long readFraction() {
        int start = position;
        long fraction = number(1, FRACTION_DIGITS);
        for (int place = position - start; place < FRACTION_DIGITS; place++) {
            fraction *= 10;
        }
        return fraction;
    }

    private boolean readZone() {
        skipBlanks();
        hasZone = !atEnd();
        if (!hasZone || accept('Z') || acceptWord("utc")) {
            return true;
        }
        boolean behind = accept('-');
        int hours = behind || accept('+') ? number(2, 2) : -1;
        int minutes = accept(':') || atDigit() ? number(2, 2) : 0;
        offsetSeconds = (behind ? -60 : 60) * (hours * 60 + minutes);
        return (hours | minutes) >= 0 && hours <= MAX_OFFSET_HOURS && minutes < 60;
    }
}
