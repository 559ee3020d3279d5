package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.MatchResult;

/**
 * How one value of a template is written.
 *
 * @param align one of {@code <>^}, or a space for numbers to the right and all else to the left
 * @param flags any of {@code +}, a space, {@code #} and {@code 0}, as in C
 * @param grouping what stands between thousands, or nothing
 * @param places -1 if none are given
 * @param type the letter of C, or a space for the value's own text
 */
record Placeholder(
        String source, String fill, char align, String flags, int width, String grouping, int places, char type) {
    private static final int DEFAULT_PLACES = 6;

    /** Below this power of ten, {@code %g} writes an exponent. */
    private static final int LEAST_PLAIN_EXPONENT = -4;

    static Placeholder ofPercent(MatchResult found) {
        String flags = found.group("flags");
        return new Placeholder(
                found.group(),
                " ",
                flags.contains("-") ? '<' : '>',
                flags,
                number(found, "width", 0),
                flags.contains(",") ? "," : "",
                number(found, "places", -1),
                found.group("type").charAt(0));
    }

    static Placeholder ofBraces(MatchResult found) {
        return new Placeholder(
                found.group(),
                part(found, "fill", " "),
                part(found, "align", " ").charAt(0),
                part(found, "flags", ""),
                number(found, "width", 0),
                part(found, "grouping", ""),
                number(found, "places", -1),
                part(found, "type", " ").charAt(0));
    }

    private static String part(MatchResult found, String name, String otherwise) {
        String text = found.group(name);
        return text == null || text.isEmpty() ? otherwise : text;
    }

    private static int number(MatchResult found, String name, int otherwise) {
        return Integer.parseInt(part(found, name, Integer.toString(otherwise)));
    }

    String render(Scalar value) {
        String text = TextForms.format(value);
        DataType given = value.type();
        boolean isWhole = given.isInteger() || (given.isDecimal() && given.scale() == 0);
        if (type == 'c' && given.isInteger() && isCharacter(value.low())) {
            return padded("", Character.toString((int) value.low()), false);
        }
        if (given.isNumeric() && type != 'c' && (type != 's' || !grouping.isEmpty())) {
            String sign = text.startsWith("-") ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
            String magnitude = text.replaceFirst("^-", "");
            if (given.isFloating() && !Double.isFinite(value.asDouble())) {
                return padded(sign, magnitude, true);
            }
            if (isWhole && "diuxXob s".indexOf(type) >= 0) {
                return padded(
                        sign + prefix(), whole(value.asDecimal().toBigInteger().abs()), true);
            }
            if ("fFeEgG ".indexOf(type) >= 0) {
                // The exact value is rounded, ties to even, as C does: the double 2.675 is a little less, and so gives
                // 2.67.
                BigDecimal exact = given.isFloating() ? new BigDecimal(value.asDouble()) : value.asDecimal();
                return padded(sign, type == ' ' && places < 0 ? grouped(magnitude) : fractional(exact.abs()), true);
            }
        } else if ((type == 's' || type == ' ') && grouping.isEmpty() && (places < 0 || !given.isNumeric())) {
            boolean isCut = places >= 0 && places < text.codePointCount(0, text.length());
            return padded("", isCut ? text.substring(0, text.offsetByCodePoints(0, places)) : text, given.isNumeric());
        } else if (given.equals(DataType.BOOLEAN) && (type == 'd' || type == 'i')) {
            return padded("", Long.toString(value.low()), true);
        }
        throw KernelErrors.data("The placeholder " + source + " does not fit a value of type " + given);
    }

    private static boolean isCharacter(long code) {
        return code >= 0
                && code <= Character.MAX_CODE_POINT
                && (code < Character.MIN_SURROGATE || code > Character.MAX_SURROGATE);
    }

    private String prefix() {
        return !flags.contains("#") ? "" : type == 'o' ? "0" : "xXb".indexOf(type) >= 0 ? "0" + type : "";
    }

    private String whole(BigInteger magnitude) {
        String digits = switch (type) {
            case 'x' -> magnitude.toString(16);
            case 'X' -> magnitude.toString(16).toUpperCase(Locale.ROOT);
            case 'o' -> magnitude.toString(8);
            case 'b' -> magnitude.toString(2);
            default -> grouped(magnitude.toString());
        };
        return "0".repeat(Math.max(0, places - digits.length())) + digits;
    }

    private String fractional(BigDecimal magnitude) {
        int digits = places < 0 ? DEFAULT_PLACES : places;
        String text = switch (Character.toLowerCase(type)) {
            case 'f' ->
                grouped(magnitude.setScale(digits, RoundingMode.HALF_EVEN).toPlainString());
            case 'e' -> significant(magnitude, digits + 1, true, true);
            default -> significant(magnitude, Math.max(digits, 1), false, flags.contains("#"));
        };
        return Character.isUpperCase(type) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private String significant(BigDecimal magnitude, int digits, boolean needsExponent, boolean keepsZeros) {
        BigDecimal rounded = magnitude.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        int exponent = rounded.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
        boolean isPlain = !needsExponent && exponent >= LEAST_PLAIN_EXPONENT && exponent < digits;
        BigDecimal mantissa = isPlain
                ? rounded.setScale(digits - 1 - exponent, RoundingMode.UNNECESSARY)
                : rounded.movePointLeft(exponent).setScale(digits - 1, RoundingMode.UNNECESSARY);
        String text = grouped((keepsZeros ? mantissa : mantissa.stripTrailingZeros()).toPlainString());
        return isPlain ? text : text + (exponent < 0 ? "e-" : "e+") + TextForms.padded(Math.abs(exponent), 2);
    }

    private String grouped(String number) {
        var text = new StringBuilder(number);
        int whole = (int) number.chars().takeWhile(Character::isDigit).count();
        for (int at = whole - 3; at > 0; at -= 3) {
            text.insert(at, grouping);
        }
        return text.toString();
    }

    private String padded(String sign, String body, boolean isNumber) {
        int missing = Math.max(0, width - sign.length() - body.codePointCount(0, body.length()));
        return switch (align == ' ' ? isNumber ? '>' : '<' : align) {
            case '<' -> sign + body + fill.repeat(missing);
            case '^' -> fill.repeat(missing / 2) + sign + body + fill.repeat(missing - missing / 2);
            default -> flags.contains("0") ? sign + "0".repeat(missing) + body : fill.repeat(missing) + sign + body;
        };
    }
}
