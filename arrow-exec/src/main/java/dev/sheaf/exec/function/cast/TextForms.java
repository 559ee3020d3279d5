package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Values as {@code CAST(value AS VARCHAR)} gives them. Casting the text back gives the value again. */
public final class TextForms {
    /** Floats from 1e-4 up to but not including 1e16 print without an exponent. */
    private static final int MIN_PLAIN_EXPONENT = -4;

    private static final int MAX_PLAIN_EXPONENT = 15;

    private TextForms() {}

    public static String format(Scalar value) {
        return format(value, TimeZone.UTC);
    }

    /** A TIMESTAMPTZ shows the zone's wall clock and its offset. */
    public static String format(Scalar value, TimeZone zone) {
        if (value.isNull()) {
            return "NULL";
        }
        DataType type = value.type();
        return switch (type.kind()) {
            case NULL -> "NULL";
            case BOOLEAN -> Boolean.toString(value.low() != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.toString(value.low());
            case DECIMAL -> value.asDecimal().toPlainString();
            case REAL, DOUBLE -> floating(value.asDouble(), type);
            case DATE -> date(value.low());
            case TIME -> clock(value.low(), Timeline.MICROS_PER_SECOND);
            case TIMESTAMP, TIMESTAMP_NS -> timestamp(value.low(), Timeline.ticksPerDay(type));
            case TIMESTAMPTZ ->
                timestamp(zone.wallClock(value.low()), Interval.MICROS_PER_DAY)
                        + TimeZone.offsetText(zone.offsetAt(value.low()));
            case INTERVAL -> interval(Interval.fromBits(value.high(), value.low()));
            case VARCHAR, JSON -> value.asText();
            case BLOB -> blob(value.bytes());
            case ENUM -> type.labels().all().get((int) value.low());
            case UUID -> Uuids.of(value.bytes()).toString();
            case LIST, STRUCT, MAP -> NestedText.format(value, zone);
        };
    }

    /** The fewest digits that tell a finite float from its neighbours. */
    public static BigDecimal shortestDigits(double value, DataType type) {
        return type.kind() == TypeKind.REAL ? new BigDecimal(Float.toString((float) value)) : BigDecimal.valueOf(value);
    }

    /** The value of digits that follow {@code 0x}, {@code 0o} or {@code 0b}. */
    public static BigInteger radixNumber(String spelling) {
        int radix = switch (Character.toLowerCase(spelling.charAt(1))) {
            case 'x' -> 16;
            case 'o' -> 8;
            default -> 2;
        };
        return new BigInteger(spelling.substring(2).replace("_", ""), radix);
    }

    /** A number that is not negative, with zeros in front up to {@code width} digits. */
    public static String padded(long number, int width) {
        String digits = Long.toString(number);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }

    private static String floating(double value, DataType type) {
        if (Double.isNaN(value)) {
            return "nan";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        if (Double.isInfinite(value)) {
            return sign + "inf";
        }
        BigDecimal digits = shortestDigits(Math.abs(value), type).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT) {
            return sign + digits.setScale(Math.max(1, digits.scale())).toPlainString();
        }
        String mantissa = digits.scaleByPowerOfTen(-exponent).toPlainString();
        return sign + mantissa + (exponent < 0 ? "e-" : "e+") + padded(Math.abs(exponent), 2);
    }

    private static String date(long epochDay) {
        long civil = CivilCalendar.civil(epochDay);
        long year = CivilCalendar.year(civil);
        String monthAndDay = "-" + padded(CivilCalendar.month(civil), 2) + "-" + padded(CivilCalendar.day(civil), 2);
        return year > 0 ? padded(year, 4) + monthAndDay : padded(1 - year, 4) + monthAndDay + " (BC)";
    }

    private static String timestamp(long ticks, long ticksPerDay) {
        return date(Math.floorDiv(ticks, ticksPerDay)) + " "
                + clock(Math.floorMod(ticks, ticksPerDay), ticksPerDay / Timeline.SECONDS_PER_DAY);
    }

    private static String clock(long ticks, long ticksPerSecond) {
        long seconds = Math.abs(ticks / ticksPerSecond);
        String whole = (ticks < 0 ? "-" : "") + padded(seconds / 3600, 2) + ":" + padded(seconds / 60 % 60, 2) + ":"
                + padded(seconds % 60, 2);
        long fraction = Math.abs(ticks % ticksPerSecond);
        if (fraction == 0) {
            return whole;
        }
        // Adding one second supplies the fraction's leading zeros, behind a 1 that is then dropped.
        long digits = ticksPerSecond + fraction;
        while (digits % 10 == 0) {
            digits /= 10;
        }
        return whole + "." + Long.toString(digits).substring(1);
    }

    private static String interval(Interval interval) {
        var parts = new StringJoiner(" ");
        addAmount(parts, interval.months() / CivilCalendar.MONTHS_PER_YEAR, "year");
        addAmount(parts, interval.months() % CivilCalendar.MONTHS_PER_YEAR, "month");
        addAmount(parts, interval.days(), "day");
        if (interval.micros() != 0 || parts.length() == 0) {
            parts.add(clock(interval.micros(), Timeline.MICROS_PER_SECOND));
        }
        return parts.toString();
    }

    private static void addAmount(StringJoiner parts, int amount, String unit) {
        if (amount != 0) {
            parts.add(amount + " " + unit + (amount == 1 || amount == -1 ? "" : "s"));
        }
    }

    private static String blob(byte[] bytes) {
        TextLength.check(bytes.length);
        var text = new StringBuilder(bytes.length);
        HexFormat hex = HexFormat.of().withUpperCase();
        for (byte value : bytes) {
            if (value >= ' ' && value <= '~' && value != '\\' && value != '\'' && value != '"') {
                text.append((char) value);
            } else {
                text.append("\\x").append(hex.toHexDigits(value));
            }
        }
        return text.toString();
    }
}
