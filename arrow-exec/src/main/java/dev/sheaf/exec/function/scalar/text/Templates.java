package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that fill values into a template: {@code printf} as in C, and {@code format} as in Python. */
public final class Templates {
    private static final int DEFAULT_PLACES = 6;
    private static final Parameter ANY = new Parameter("any", Argument::type);

    /** Each matches an escaped mark, or a placeholder, or else a mark that starts no known placeholder. */
    private static final Pattern PERCENT =
            Pattern.compile("(?<escape>%%)|%(?<position>)(?<align>-?)(?<zero>0?)(?<comma>,?)(?<width>\\d{0,3})"
                    + "(?:\\.(?<places>\\d{1,2}))?(?<type>[sdifxX])|%");

    private static final Pattern BRACES = Pattern.compile(
            "(?<escape>\\{\\{|}})|\\{(?<position>\\d{0,3})(?::(?<align>[<>]?)(?<zero>0?)(?<width>\\d{0,3})(?<comma>,?)"
                    + "(?:\\.(?<places>\\d{1,2}))?(?<type>[sdfxX])?)?}|[{}]");

    private Templates() {}

    public static List<Overload> functions() {
        return List.of(
                template(
                        "printf",
                        "Fills in `%s`, `%d`, `%f` and `%x`, with flags as in `%-8s`, `%05d` and `%,.2f`.",
                        PERCENT),
                template(
                        "format",
                        "Fills in `{}` or `{0}`, with options as in `{:>8}`, `{:05d}` and `{:,.2f}`.",
                        BRACES));
    }

    private static Overload template(String name, String description, Pattern placeholders) {
        return function(name, description)
                .takes(VARCHAR)
                .takes(ANY)
                .repeated()
                .returns(VARCHAR)
                .inZone(ZoneUse.TEXT)
                .kernelFor(call -> Kernels.textPerRow((in, row) -> fill(placeholders, call, in, row)));
    }

    private static String fill(Pattern placeholders, CallSite call, FlatVector[] arguments, int row) {
        String template = Kernels.textAt(arguments[0], row);
        Matcher found = placeholders.matcher(template);
        var text = new StringBuilder();
        int next = 0;
        while (found.find()) {
            String piece = found.group().substring(1);
            if (found.group("escape") == null) {
                if (found.group("position") == null) {
                    throw KernelErrors.data(
                            "Unsupported placeholder at position " + (found.start() + 1) + " of '" + template + "'");
                }
                int position = 1 + (has(found, "position") ? Integer.parseInt(found.group("position")) : next++);
                if (position >= arguments.length) {
                    throw KernelErrors.data("Too few arguments for the template '" + template + "'");
                }
                Scalar value = arguments[position].get(row, call.type(position));
                piece = pad(render(value, found), found, value.type().isNumeric() || placeholders.equals(PERCENT));
            }
            found.appendReplacement(text, Matcher.quoteReplacement(piece));
            TextLength.check(text.length());
        }
        if (text.isEmpty() && !placeholders.matcher(template).find()) {
            throw KernelErrors.data("The template '" + template + "' has no placeholder for its arguments");
        }
        return found.appendTail(text).toString();
    }

    private static boolean has(MatchResult placeholder, String part) {
        String text = placeholder.group(part);
        return text != null && !text.isEmpty();
    }

    private static String render(Scalar value, MatchResult placeholder) {
        String type = has(placeholder, "type") ? placeholder.group("type") : "s";
        String comma = has(placeholder, "comma") ? "," : "";
        String text = TextForms.format(value);
        if (type.equals("f") && value.type().isNumeric()) {
            int places = has(placeholder, "places") ? Integer.parseInt(placeholder.group("places")) : DEFAULT_PLACES;
            return fixed(value, text, comma, places);
        }
        if (!has(placeholder, "places")) {
            if (type.equals("s") && comma.isEmpty()) {
                return text;
            }
            if (value.type().isInteger()) {
                long number = Long.parseLong(text);
                return switch (type) {
                    case "x" -> Long.toString(number, 16);
                    case "X" -> Long.toString(number, 16).toUpperCase(Locale.ROOT);
                    default -> String.format(Locale.ROOT, "%" + comma + "d", number);
                };
            }
        }
        throw KernelErrors.data(
                "The placeholder " + placeholder.group() + " does not fit a value of type " + value.type());
    }

    /** Rounds the exact value, ties to even, as C does: the double 2.675 is a little less, and so gives 2.67. */
    private static String fixed(Scalar value, String text, String comma, int places) {
        boolean isFloat = !value.type().isInteger() && !value.type().isDecimal();
        if (isFloat && !Double.isFinite(value.asDouble())) {
            return text;
        }
        BigDecimal exact = isFloat ? new BigDecimal(value.asDouble()) : new BigDecimal(text);
        return String.format(
                Locale.ROOT, "%" + comma + "." + places + "f", exact.setScale(places, RoundingMode.HALF_EVEN));
    }

    private static String pad(String text, MatchResult placeholder, boolean isRightByDefault) {
        int width = has(placeholder, "width") ? Integer.parseInt(placeholder.group("width")) : 0;
        int missing = Math.max(0, width - text.codePointCount(0, text.length()));
        if (has(placeholder, "align") ? !placeholder.group("align").equals(">") : !isRightByDefault) {
            return text + " ".repeat(missing);
        }
        int sign = text.startsWith("-") ? 1 : 0;
        return has(placeholder, "zero")
                ? text.substring(0, sign) + "0".repeat(missing) + text.substring(sign)
                : " ".repeat(missing) + text;
    }
}
