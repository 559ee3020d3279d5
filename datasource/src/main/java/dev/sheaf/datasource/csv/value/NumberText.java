package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;

/**
 * Reads {@code -1234.5}, {@code 1.2e3}, {@code 1,234.5} or {@code 1.234,5}. Groups must be of three digits, so most
 * values fit only one decimal mark: {@code 1,5} has a decimal comma, and only the likes of {@code 1,234} fit both.
 * Reused from value to value; the accessors describe the last one that was read.
 */
public final class NumberText extends ValueCursor {
    private static final int GROUP = 3;
    private static final int GROUP_SIZE = 1000;
    private static final int ADDRESS_PARTS = 4;
    private static final int MAX_ADDRESS_PART = 255;
    private static final int MAX_LENGTH = 400;
    private static final int MAX_EXPONENT_DIGITS = 3;
    private static final byte[] MINUS_SIGN = "\u2212".getBytes(StandardCharsets.UTF_8);
    private static final byte[][] NO_BREAK_SPACES = {
        "\u00A0".getBytes(StandardCharsets.UTF_8), "\u202F".getBytes(StandardCharsets.UTF_8)
    };

    /** Up to this many digits, and any of these powers, are exact in a double, so one division rounds correctly. */
    static final int EXACT_DOUBLE_DIGITS = 15;

    /**
     * Programs print doubles with up to this many digits, and some round the last one badly. So a number of no more,
     * with more decimals than amounts have, is taken for a double unchecked.
     */
    private static final int PRINTED_DOUBLE_DIGITS = 17;

    private static final int PRINTED_DOUBLE_SCALE = 7;
    private static final int MAX_DOUBLE_EXPONENT = 308;

    private static final double[] POWERS_OF_TEN = DoubleStream.iterate(1, power -> 10 * power)
            .limit(EXACT_DOUBLE_DIGITS + 1)
            .toArray();

    private final byte @Nullable [] thousands;
    private final char[] plain = new char[MAX_LENGTH];
    private int length;
    private long digits;
    private int wholeDigits;
    private int scale;
    private boolean negative;
    private boolean plus;
    private boolean leadingZero;
    private boolean grouped;
    private int groupMarks;
    private boolean fraction;
    private boolean exponent;

    /** {@code thousands} is null to allow the mark that is not the decimal one, and no-break spaces. */
    public NumberText(@Nullable String thousands) {
        this.thousands = thousands == null ? null : thousands.getBytes(StandardCharsets.UTF_8);
    }

    public boolean read(byte[] bytes, int from, int to, Convention decimal) {
        open(bytes, from, to);
        if (atEnd() || end - position > MAX_LENGTH) {
            return false;
        }
        length = 0;
        digits = 0;
        grouped = false;
        groupMarks = 0;
        negative = accept('-') || (data[position] < 0 && accept(MINUS_SIGN));
        plus = !negative && accept('+');
        if (negative) {
            plain[length++] = '-';
        }
        boolean point = decimal == Convention.DECIMAL_POINT;
        if (!readWholePart(point ? ',' : '.')) {
            return false;
        }
        fraction = accept(point ? '.' : ',');
        scale = 0;
        if (fraction) {
            plain[length++] = '.';
            scale = readDigits();
        }
        exponent = accept('e') || accept('E');
        return wholeDigits + scale > 0 && (!exponent || (!grouped && readExponent())) && atEnd();
    }

    private boolean readWholePart(char otherMark) {
        boolean startsWithZero = position < end && data[position] == '0';
        wholeDigits = readDigits();
        leadingZero = startsWithZero && wholeDigits > 1;
        if (wholeDigits >= 1 && wholeDigits <= GROUP && !startsWithZero) {
            while (!atEnd() && acceptGroupMark(otherMark)) {
                if (readDigits() != GROUP) {
                    return false;
                }
                wholeDigits += GROUP;
                grouped = true;
            }
        }
        return true;
    }

    private boolean acceptGroupMark(char otherMark) {
        if (thousands != null) {
            return thousands.length > 0 && accept(thousands);
        }
        if (accept(otherMark)) {
            groupMarks++;
            return true;
        }
        return data[position] < 0 && (accept(NO_BREAK_SPACES[0]) || accept(NO_BREAK_SPACES[1]));
    }

    private int readDigits() {
        int start = position;
        while (atDigit()) {
            digits = 10 * digits + (data[position] - '0');
            plain[length++] = (char) data[position++];
        }
        return position - start;
    }

    private boolean readExponent() {
        plain[length++] = 'e';
        if (accept('-') || accept('+')) {
            plain[length++] = (char) data[position - 1];
        }
        int count = readDigits();
        return count > 0 && count <= MAX_EXPONENT_DIGITS && Double.isFinite(toDouble());
    }

    /** Whether it has a point or a comma, without which both conventions read it alike. */
    public boolean isMarked() {
        return groupMarks > 0 || fraction;
    }

    /** How many points or commas separate its thousands. */
    public int groupMarks() {
        return groupMarks;
    }

    /** Whether anything separates its thousands. */
    public boolean isGrouped() {
        return grouped;
    }

    /** Whether it has four groups of at most 255, as {@code 192.168.100.200} has. */
    public boolean fitsAddress() {
        boolean fits = groupMarks == ADDRESS_PARTS - 1 && !fraction && !exponent && !negative;
        for (long rest = digits; fits && rest > 0; rest /= GROUP_SIZE) {
            fits = rest % GROUP_SIZE <= MAX_ADDRESS_PART;
        }
        return fits;
    }

    /** As in {@code 2.05}. */
    public boolean startsFractionWithZero() {
        return scale > 1 && plain[wholeDigits + (negative ? 2 : 1)] == '0';
    }

    /** As in {@code 2.50}. */
    public boolean endsFractionWithZero() {
        return scale > 0 && plain[wholeDigits + (negative ? 1 : 0) + scale] == '0';
    }

    public boolean hasFraction() {
        return fraction;
    }

    public boolean hasExponent() {
        return exponent;
    }

    /** As codes have: {@code 007}. */
    public boolean hasLeadingZero() {
        return leadingZero;
    }

    public boolean hasPlus() {
        return plus;
    }

    public int wholeDigits() {
        return wholeDigits;
    }

    public int scale() {
        return scale;
    }

    /** Whether it is written as a whole number, and BIGINT holds it. */
    public boolean isLong() {
        int longest = DataType.MAX_NARROW_PRECISION + 1;
        // Nineteen digits cannot wrap around twice, so the sign tells whether they fit.
        boolean fits = wholeDigits < longest
                || (wholeDigits == longest && (digits >= 0 || (negative && digits == Long.MIN_VALUE)));
        return fits && !fraction && !exponent;
    }

    /** Whether the nearest double gives the same digits back. */
    public boolean isDouble() {
        int count = wholeDigits + scale;
        if (count <= EXACT_DOUBLE_DIGITS && !exponent) {
            return true;
        }
        int significant = significantDigits();
        boolean looksPrinted = significant <= PRINTED_DOUBLE_DIGITS && scale >= PRINTED_DOUBLE_SCALE;
        if (significant <= EXACT_DOUBLE_DIGITS || looksPrinted) {
            return significant == 0 || (!exponent && count < MAX_DOUBLE_EXPONENT) || isInRange(toDouble());
        }
        double nearest = toDouble();
        if (!isInRange(nearest)) {
            return false;
        }
        BigDecimal printed = new BigDecimal(nearest).round(new MathContext(significant, RoundingMode.HALF_EVEN));
        return printed.compareTo(new BigDecimal(plain, 0, length)) == 0;
    }

    private static boolean isInRange(double value) {
        return value != 0 && Double.isFinite(value);
    }

    /** The digits from the first to the last that is not zero. */
    private int significantDigits() {
        int point = wholeDigits + (negative ? 1 : 0);
        int first = 0;
        int last = fraction ? point + scale : point - 1;
        while (first <= last && plain[first] <= '0') {
            first++;
        }
        while (last >= first && plain[last] <= '0') {
            last--;
        }
        return last - first + (first < point && point < last ? 0 : 1);
    }

    public long toLong() {
        return negative ? -digits : digits;
    }

    public double toDouble() {
        if (exponent || wholeDigits + scale > EXACT_DOUBLE_DIGITS) {
            return NumberInput.parseDouble(plain, 0, length, true);
        }
        double magnitude = digits / POWERS_OF_TEN[scale];
        return negative ? -magnitude : magnitude;
    }

    /** Stores it as CAST reads it. */
    void storePlain(BytesVector target, int row) {
        int start = target.allocate(row, length);
        for (int i = 0; i < length; i++) {
            target.data()[start + i] = (byte) plain[i];
        }
    }
}
