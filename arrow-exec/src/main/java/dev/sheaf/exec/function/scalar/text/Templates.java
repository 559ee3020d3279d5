package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that fill values into a template: {@code printf} as in C, and {@code format} as in Python. */
public final class Templates {
    private static final Parameter ANY = new Parameter("any", Argument::type);

    /** Each matches an escaped mark, or a placeholder, or else a mark that starts no known placeholder. */
    private static final Pattern PERCENT = Pattern.compile(
            "(?<escape>%%)|%(?:(?<position>[1-9]\\d{0,2})\\$)?"
                    + "(?<flags>[-+ #0,]*)(?<width>\\d{0,3})(?:\\.(?<places>\\d{1,3}))?(?:hh?|ll?|z)?(?<type>[sdiufFeEgGxXobc])|%");

    private static final Pattern BRACES = Pattern.compile("(?<escape>\\{\\{|}})|\\{(?<position>\\d{1,3})?"
            + "(?::(?:(?<fill>[^{}])?(?<align>[<>^]))?(?<flags>[-+ ]?#?0?)(?<width>\\d{0,3})(?<grouping>[,_])?"
            + "(?:\\.(?<places>\\d{1,3}))?(?<type>[sdfFeEgGxXobc])?)?}|[{}]");

    private Templates() {}

    public static List<Overload> functions() {
        return List.of(
                template(
                        "printf",
                        "Fills in `%s`, `%d`, `%f`, `%e`, `%g`, `%x`, `%o`, `%b` and `%c`, with flags as in `%-8s`, `%+05d`, `%,.2f` and `%2$s`.",
                        PERCENT),
                template(
                        "format",
                        "Fills in `{}` or `{0}`, with options as in `{:>8}`, `{:*^8}`, `{:05d}`, `{:#x}` and `{:,.2f}`.",
                        BRACES));
    }

    private static Overload template(String name, String description, Pattern placeholders) {
        return function(name, description)
                .takes(VARCHAR)
                .optionally(ANY)
                .repeated()
                .returns(VARCHAR)
                .inZone(ZoneUse.TEXT)
                .kernelFor(call -> Kernels.textPerRow((in, row) -> fill(placeholders, call, in, row)));
    }

    private static String fill(Pattern placeholders, CallSite call, FlatVector[] arguments, int row) {
        String template = Kernels.textAt(arguments[0], row);
        Matcher found = placeholders.matcher(template);
        var text = new StringBuilder();
        boolean isPercent = placeholders.equals(PERCENT);
        int next = 0;
        while (found.find()) {
            String piece = found.group().substring(1);
            if (found.group("escape") == null) {
                if (found.group().length() == 1) {
                    throw KernelErrors.data(
                            "Unsupported placeholder at position " + (found.start() + 1) + " of '" + template + "'");
                }
                String stated = found.group("position");
                int position = stated == null ? ++next : Integer.parseInt(stated) + (isPercent ? 0 : 1);
                if (position >= arguments.length) {
                    throw KernelErrors.data("Too few arguments for the template '" + template + "'");
                }
                Scalar value = arguments[position].get(row, call.type(position));
                piece = (isPercent ? Placeholder.ofPercent(found) : Placeholder.ofBraces(found)).render(value);
            }
            found.appendReplacement(text, Matcher.quoteReplacement(piece));
            TextLength.check(text.length());
        }
        if (arguments.length > 1
                && text.isEmpty()
                && !placeholders.matcher(template).find()) {
            throw KernelErrors.data("The template '" + template + "' has no placeholder for its arguments");
        }
        return found.appendTail(text).toString();
    }
}
