package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The casts from text. White space around a value is ignored. */
final class FromText {
    private static final int EXACT_DOUBLE_DIGITS = 15;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d{1,4})?");

    private static final Pattern RADIX_NUMBER = Pattern.compile("(?i)0(x[0-9a-f]+|o[0-7]+|b[01]+)");
    private static final Pattern DIGIT_SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");

    private final DataType to;
    private final TextCursor cursor = new TextCursor();
    private final DecimalRegister number = new DecimalRegister();

    private FromText(DataType to) {
        this.to = to;
    }

    static RowCast to(DataType to, TimeZone zone) {
        var parser = new FromText(to);
        return switch (to.kind()) {
            case BOOLEAN -> parser::readBoolean;
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> parser::readExact;
            case REAL, DOUBLE -> parser::readFloat;
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> new TimestampParser(to, zone);
            case INTERVAL -> new IntervalParser();
            case BLOB -> FromText::readBlob;
            case ENUM -> EnumCasts.fromText(to);
            case UUID -> parser::readUuid;
            case NULL, VARCHAR, JSON, LIST, STRUCT, MAP -> throw new IllegalArgumentException(to.toString());
        };
    }

    private boolean readBoolean(FlatVector source, int row, FlatVector result) {
        int value = switch (cursor.open(source, row).rest().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> 1;
            case "false", "f", "no", "n", "off", "0" -> 0;
            default -> -1;
        };
        Kernels.longs(result)[row] = value;
        return value >= 0;
    }

    private boolean readExact(FlatVector source, int row, FlatVector result) {
        cursor.open(source, row);
        if (readShortNumber()) {
            return ExactNumbers.store(number, to, (FixedVector) result, row);
        }
        String text = digits(source, row);
        BigDecimal value = text.length() <= TextLength.MAX_NUMBER_CHARACTERS ? exact(text) : null;
        return value != null && ExactNumbers.store(value, to, (FixedVector) result, row);
    }

    /** The text without the underscores that stand between two digits. */
    private String digits(FlatVector source, int row) {
        String text = cursor.open(source, row).rest();
        return text.indexOf('_') < 0 ? text : DIGIT_SEPARATOR.matcher(text).replaceAll("");
    }

    private @Nullable BigDecimal exact(String text) {
        if (NUMBER.matcher(text).matches()) {
            return new BigDecimal(text);
        }
        return to.scale() == 0 && RADIX_NUMBER.matcher(text).matches()
                ? new BigDecimal(TextForms.radixNumber(text))
                : null;
    }

    /** Reads the usual number, of up to 18 digits and without an exponent, at the target's scale. */
    private boolean readShortNumber() {
        int sign = cursor.sign();
        int start = cursor.position();
        long digits = cursor.number(DataType.MAX_NARROW_PRECISION);
        int room = DataType.MAX_NARROW_PRECISION - (cursor.position() - start);
        int places = 0;
        if (digits >= 0 && cursor.accept('.')) {
            for (; places < room && cursor.atDigit(); places++) {
                digits = 10 * digits + cursor.digit();
            }
        }
        if (digits < 0 || !cursor.atEnd()) {
            return false;
        }
        number.load(sign < 0 ? -digits : digits);
        if (places > to.scale()) {
            number.scaleDown(places - to.scale(), RoundingMode.HALF_UP);
            return true;
        }
        return number.scaleUp(to.scale() - places);
    }

    /** Up to 15 digits and a power of ten are both exact, so their quotient is the nearest DOUBLE. NaN for any other text. */
    private double readShortDouble() {
        int sign = cursor.sign();
        int start = cursor.position();
        long digits = cursor.number(EXACT_DOUBLE_DIGITS);
        int room = EXACT_DOUBLE_DIGITS - (cursor.position() - start);
        double divisor = 1;
        if (digits >= 0 && cursor.accept('.')) {
            for (; room > 0 && cursor.atDigit(); room--) {
                digits = 10 * digits + cursor.digit();
                divisor *= 10;
            }
        }
        return digits >= 0 && cursor.atEnd() ? (double) digits / (sign < 0 ? -divisor : divisor) : Double.NaN;
    }

    private boolean readFloat(FlatVector source, int row, FlatVector result) {
        cursor.open(source, row);
        double usual = to.kind() == TypeKind.DOUBLE ? readShortDouble() : Double.NaN;
        if (!Double.isNaN(usual)) {
            ((FixedVector) result).setDouble(row, usual);
            return true;
        }
        String text = digits(source, row);
        if (NUMBER.matcher(text).matches()) {
            double value = to.kind() == TypeKind.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
            ((FixedVector) result).setDouble(row, value);
            return Double.isFinite(value);
        }
        double special = switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> 0;
        };
        ((FixedVector) result).setDouble(row, special);
        return !Double.isFinite(special);
    }

    private boolean readUuid(FlatVector source, int row, FlatVector result) {
        byte[] bytes = Uuids.parse(cursor.open(source, row).rest());
        if (bytes != null) {
            ((BytesVector) result).set(row, bytes);
        }
        return bytes != null;
    }

    /** A backslash starts one byte in hexadecimal, as in {@code \x0A}. Every other byte stands for itself. */
    private static boolean readBlob(FlatVector source, int row, FlatVector result) {
        byte[] text = source.get(row, DataType.VARCHAR).bytes();
        var blob = new ByteArrayOutputStream(text.length);
        int i = 0;
        while (i < text.length) {
            if (text[i] != '\\') {
                blob.write(text[i++]);
            } else if (i + 3 < text.length
                    && text[i + 1] == 'x'
                    && HexFormat.isHexDigit(text[i + 2])
                    && HexFormat.isHexDigit(text[i + 3])) {
                blob.write(16 * HexFormat.fromHexDigit(text[i + 2]) + HexFormat.fromHexDigit(text[i + 3]));
                i += 4;
            } else {
                return false;
            }
        }
        ((BytesVector) result).set(row, blob.toByteArray());
        return true;
    }
}
