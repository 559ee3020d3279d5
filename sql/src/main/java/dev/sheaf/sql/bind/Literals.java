package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.BlobLiteralContext;
import dev.sheaf.sql.parser.SqlParser.IntervalLiteralContext;
import dev.sheaf.sql.parser.SqlParser.KeywordLiteralContext;
import dev.sheaf.sql.parser.SqlParser.LiteralContext;
import dev.sheaf.sql.parser.SqlParser.NumberLiteralContext;
import dev.sheaf.sql.parser.SqlParser.RadixLiteralContext;
import dev.sheaf.sql.parser.SqlParser.TextLiteralContext;
import dev.sheaf.sql.parser.Syntax;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The values of literals. */
final class Literals {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)");
    private static final Pattern YEARS_AND_MONTHS = Pattern.compile("([+-]?)(\\d+)-(\\d+)");
    private static final Pattern DAYS_AND_TIME = Pattern.compile("([+-]?)(\\d+) +(\\d+(?::\\d+(?::[\\d.]+)?)?)");
    private static final Pattern TIME = Pattern.compile("([+-]?)(\\d+:[\\d.]+(?::[\\d.]+)?)");

    private Literals() {}

    static Expr bind(LiteralContext syntax) {
        return switch (syntax) {
            case KeywordLiteralContext keyword when keyword.NULL() != null -> Exprs.nullOf(DataType.NULL);
            case KeywordLiteralContext keyword -> keyword.TRUE() != null ? Exprs.TRUE : Exprs.FALSE;
            case NumberLiteralContext number -> number(number.getText());
            case RadixLiteralContext number ->
                number(TextForms.radixNumber(number.getText()).toString());
            case TextLiteralContext text -> text(Syntax.string(text.STRING()));
            case BlobLiteralContext blob -> blob(blob.getText());
            case IntervalLiteralContext interval -> interval(interval);
            default -> throw new IllegalStateException("Not a literal: " + syntax.getText());
        };
    }

    static Expr text(String value) {
        return new Expr.Literal(Scalar.ofText(value));
    }

    /** The narrowest of INTEGER, BIGINT and DECIMAL that holds it exactly. With an exponent it is a DOUBLE. */
    static Expr number(String spelling) {
        String digits = spelling.replace("_", "");
        if (digits.contains("e") || digits.contains("E")) {
            return approximate(digits);
        }
        var value = new BigDecimal(digits);
        int precision = Math.max(value.precision(), value.scale());
        if (precision > DataType.MAX_PRECISION) {
            return approximate(digits);
        }
        int bits = value.unscaledValue().bitLength();
        DataType type = DataType.decimal(precision, value.scale());
        if (!digits.contains(".") && bits < Long.SIZE) {
            type = bits < Integer.SIZE ? DataType.INTEGER : DataType.BIGINT;
        }
        return new Expr.Literal(Scalar.ofUnscaled(type, value.unscaledValue()));
    }

    private static Expr approximate(String digits) {
        double value = Double.parseDouble(digits);
        if (Double.isInfinite(value)) {
            throw new SheafException(SqlState.OUT_OF_RANGE, "The number " + digits + " is out of range for DOUBLE");
        }
        return new Expr.Literal(Scalar.ofDouble(DataType.DOUBLE, value));
    }

    private static Expr blob(String spelling) {
        String digits = spelling.substring(2, spelling.length() - 1);
        if (digits.length() % 2 != 0 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw Errors.invalid("The literal " + spelling + " must hold pairs of hexadecimal digits");
        }
        return new Expr.Literal(Scalar.ofBytes(DataType.BLOB, HexFormat.of().parseHex(digits)));
    }

    /** The interval of {@code count}, which spells a number, times a TIME_UNIT token. */
    static Expr interval(String count, TerminalNode unit) {
        String digits = count.replace("_", "");
        return interval((keepsFraction(unit) ? digits : digits.replaceFirst("\\.\\d*$", ".0")) + " " + singular(unit));
    }

    /** A unit after the amount is the finest field of the interval, and only seconds have a fraction. */
    static boolean keepsFraction(TerminalNode unit) {
        return singular(unit).endsWith("second");
    }

    private static Expr interval(String text) {
        return Conversions.cast(text(text), DataType.INTERVAL);
    }

    private static Expr interval(IntervalLiteralContext syntax) {
        String value = Syntax.string(syntax.STRING()).strip();
        if (syntax.TIME_UNIT().isEmpty()) {
            return interval(value);
        }
        if (syntax.TO() == null && NUMBER.matcher(value).matches()) {
            return interval(value, syntax.TIME_UNIT(0));
        }
        String fields = syntax.TIME_UNIT().stream().map(Literals::singular).collect(Collectors.joining(" to "));
        String spelledOut = spellOut(value, fields);
        if (spelledOut == null) {
            throw Errors.invalid(
                    "The interval '" + value + "' does not have the form of " + fields.toUpperCase(Locale.ROOT));
        }
        return interval(spelledOut);
    }

    /** Rewrites the standard's forms, such as {@code '1-6' YEAR TO MONTH}, whose sign applies to every field. */
    private static @Nullable String spellOut(String value, String fields) {
        long colons = value.chars().filter(character -> character == ':').count();
        return switch (fields) {
            case "year to month" -> rewrite(value, YEARS_AND_MONTHS, "$1$2 years $1$3 months");
            case "day to hour" -> colons == 0 ? rewrite(value, DAYS_AND_TIME, "$1$2 days $1$3 hours") : null;
            case "day to minute" -> colons == 1 ? rewrite(value, DAYS_AND_TIME, "$1$2 days $1$3:00") : null;
            case "day to second" -> colons == 2 ? rewrite(value, DAYS_AND_TIME, "$1$2 days $1$3") : null;
            case "hour to minute" -> colons == 1 ? rewrite(value, TIME, "$1$2:00") : null;
            case "hour to second" -> colons == 2 ? rewrite(value, TIME, "$1$2") : null;
            case "minute to second" -> colons == 1 ? rewrite(value, TIME, "$1\\0\\0:$2") : null;
            default -> null;
        };
    }

    private static @Nullable String rewrite(String value, Pattern form, String replacement) {
        Matcher matcher = form.matcher(value);
        return matcher.matches() ? matcher.replaceFirst(replacement) : null;
    }

    private static String singular(TerminalNode unit) {
        String name = unit.getText().toLowerCase(Locale.ROOT);
        return name.endsWith("s") ? name.substring(0, name.length() - 1) : name;
    }
}
