package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.FractionalInterval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads amounts with units, and perhaps a clock time, as in {@code 1 year -2.5 days 04:05:06 ago} or {@code 1h30m}. A
 * last amount without a unit is seconds. PostgreSQL may write an at sign first.
 */
final class IntervalParser implements RowCast {
    private static final Pattern PART = Pattern.compile("\\s*(?<sign>[+-]?)\\s*(?:"
            + "(?<hours>\\d++):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d*+)?))?(?![\\d.])"
            + "|(?<amount>\\d++\\.?+\\d*+|\\.\\d++)\\s*(?<unit>[a-z]++|$))");
    private static final String AGO = " ago";

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        FractionalInterval interval = parse(Kernels.textAt(source, row).strip().toLowerCase(Locale.ROOT));
        if (interval == null) {
            return false;
        }
        try {
            result.set(row, Scalar.ofInterval(interval.toInterval()));
            return true;
        } catch (ArithmeticException _) {
            return false;
        }
    }

    private static @Nullable FractionalInterval parse(String text) {
        if (text.length() > TextLength.MAX_NUMBER_CHARACTERS) {
            return null;
        }
        boolean isAgo = text.endsWith(AGO);
        int end = text.length() - (isAgo ? AGO.length() : 0);
        Matcher matcher = PART.matcher(text).region(text.startsWith("@") ? 1 : 0, end);
        FractionalInterval total = FractionalInterval.ZERO;
        do {
            FractionalInterval part = matcher.lookingAt() ? unsignedPart(matcher) : null;
            if (part == null) {
                return null;
            }
            total = total.plus(matcher.group("sign").equals("-") != isAgo ? part.map(BigDecimal::negate) : part);
        } while (matcher.region(matcher.end(), end).regionStart() < end);
        return total;
    }

    private static @Nullable FractionalInterval unsignedPart(Matcher part) {
        if (part.group("hours") != null) {
            return amount(part.group("hours"), CalendarUnit.HOUR)
                    .plus(amount(part.group("minutes"), CalendarUnit.MINUTE))
                    .plus(amount(Objects.requireNonNullElse(part.group("seconds"), "0"), CalendarUnit.SECOND));
        }
        CalendarUnit unit = part.group("unit").isEmpty() ? CalendarUnit.SECOND : CalendarUnit.find(part.group("unit"));
        return unit == null ? null : amount(part.group("amount"), unit);
    }

    /** As in PostgreSQL, a fraction of a year or more is the nearest whole number of months. */
    private static FractionalInterval amount(String number, CalendarUnit unit) {
        FractionalInterval exact =
                FractionalInterval.of(unit.months(), unit.days(), unit.micros()).map(new BigDecimal(number)::multiply);
        return unit.months() < CivilCalendar.MONTHS_PER_YEAR
                ? exact
                : exact.map(months -> months.setScale(0, RoundingMode.HALF_EVEN));
    }
}
