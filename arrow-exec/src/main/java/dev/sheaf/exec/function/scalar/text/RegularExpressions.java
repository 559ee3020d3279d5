package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Failures;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.regex.BoundedPattern;
import dev.sheaf.exec.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** The functions of regular expressions. They have RE2's syntax, and take time linear in the text. */
public final class RegularExpressions {
    /** An escape, a class in brackets, or any other character. */
    private static final Pattern SIMILAR_PIECE = Pattern.compile("(?s)\\\\.|\\[(?:\\[:\\w+:]|\\\\.|[^]])+]|.");

    private RegularExpressions() {}

    record Expression(BoundedPattern pattern, boolean isGlobal) {}

    public static List<Overload> functions() {
        return List.of(
                operator(
                        "~",
                        "Whether the pattern matches anywhere. A dot matches a line break too.",
                        "s",
                        Matcher::find),
                operator("~*", "As `~`, ignoring case.", "si", Matcher::find),
                operator("!~", "The opposite of `~`.", "s", matcher -> !matcher.find()),
                operator("!~*", "The opposite of `~*`.", "si", matcher -> !matcher.find()),
                function("regexp_matches", "Whether the pattern matches anywhere, under the options.")
                        .alias("regexp_like")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(BOOLEAN)
                        .failsIf(call -> expressions(call, 2, "").canFail(call))
                        .kernelFor(call -> test(expressions(call, 2, ""), Matcher::find)),
                function("regexp_full_match", "Whether the pattern matches the whole text, under the options.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(BOOLEAN)
                        .failsIf(call -> expressions(call, 2, "").canFail(call))
                        .kernelFor(call -> test(expressions(call, 2, ""), Matcher::matches)),
                function(
                                "similar_to",
                                "`x SIMILAR TO pattern`: a whole match, with `%` and `_` as in LIKE. A dot needs a backslash.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BOOLEAN)
                        .failsIf(call -> ParsedArgument.of(call, 1, RegularExpressions::similar)
                                .canFail(call))
                        .kernelFor(call ->
                                test(ParsedArgument.of(call, 1, RegularExpressions::similar), Matcher::matches)),
                function("regexp_extract", "The first match or its group of that number, or else empty text.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> expressions(call, 3, "").canFail(call))
                        .kernelFor(RegularExpressions::extract),
                function("substring", "The first match, or its first group if it has any, or else NULL.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .seesNulls()
                        .kernelFor(RegularExpressions::firstMatch),
                function("regexp_replace", "Replaces the first match, or with option `g` all. `\\1` is a group.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> expressions(call, 3, "").canFail(call))
                        .kernelFor(RegularExpressions::replace));
    }

    private static Overload operator(String symbol, String description, String options, Predicate<Matcher> test) {
        return function(symbol, description)
                .takes(VARCHAR, VARCHAR)
                .returns(BOOLEAN)
                .failsIf(call -> expressions(call, 2, options).canFail(call))
                .kernelFor(call -> test(expressions(call, 2, options), test));
    }

    static ParsedArgument<Expression> expressions(CallSite call, int optionsArgument, String defaultOptions) {
        Function<List<String>, Expression> compiler =
                texts -> compile(texts.getFirst(), texts.size() > 1 ? texts.get(1) : defaultOptions);
        return new ParsedArgument<>(call, compiler, 1, optionsArgument);
    }

    private static Expression compile(String pattern, String options) {
        int flags = 0;
        for (int i = 0; i < options.length(); i++) {
            flags = switch (options.charAt(i)) {
                case 'i' -> flags | Pattern.CASE_INSENSITIVE;
                case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
                case 's' -> flags | Pattern.DOTALL;
                case 'm' -> flags | Pattern.MULTILINE;
                case 'g' -> flags;
                default ->
                    throw Failures.data("Invalid regular expression options '" + options + "': use c, g, i, m or s");
            };
        }
        try {
            return new Expression(BoundedPattern.compile(pattern, flags), options.contains("g"));
        } catch (PatternSyntaxException invalid) {
            throw Failures.data("Invalid regular expression '" + pattern + "': " + invalid.getDescription());
        }
    }

    /** A bare dot is a dot to PostgreSQL and any character to DuckDB, so either reading would mislead someone. */
    private static Expression similar(String pattern) {
        var translated = new StringBuilder();
        for (Matcher piece = SIMILAR_PIECE.matcher(pattern); piece.find(); ) {
            translated.append(
                    switch (piece.group()) {
                        case "%" -> "(?:.*)";
                        case "_" -> ".";
                        case ".", "^", "$" ->
                            throw Failures.data("Ambiguous " + piece.group() + " in the SIMILAR TO pattern '" + pattern
                                    + "': put a backslash before it, or use regexp_full_match");
                        default -> piece.group();
                    });
        }
        return compile(translated.toString(), "s");
    }

    private static Kernel test(ParsedArgument<Expression> expressions, Predicate<Matcher> test) {
        return Kernels.longPerRow((arguments, row) ->
                test.test(expressions.at(arguments, row).pattern().matcher(textAt(arguments[0], row))) ? 1 : 0);
    }

    private static Kernel extract(CallSite call) {
        ParsedArgument<Expression> expressions = expressions(call, 3, "");
        return Kernels.textPerRow((arguments, row) -> {
            Matcher matcher = expressions.at(arguments, row).pattern().matcher(textAt(arguments[0], row));
            return matcher.find() ? group(matcher, arguments.length > 2 ? Kernels.longs(arguments[2])[row] : 0) : "";
        });
    }

    private static Kernel firstMatch(CallSite call) {
        ParsedArgument<Expression> expressions = expressions(call, 2, "s");
        return Kernels.perRow((arguments, row, result) -> {
            if (!arguments[0].isNull(row) && !arguments[1].isNull(row)) {
                Matcher matcher = expressions.at(arguments, row).pattern().matcher(textAt(arguments[0], row));
                String found = matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null;
                if (found != null) {
                    ((BytesVector) result).set(row, found.getBytes(StandardCharsets.UTF_8));
                    return;
                }
            }
            result.setNull(row);
        });
    }

    private static Kernel replace(CallSite call) {
        ParsedArgument<Expression> expressions = expressions(call, 3, "");
        return Kernels.textPerRow((arguments, row) -> {
            Expression expression = expressions.at(arguments, row);
            String text = textAt(arguments[0], row);
            String replacement = textAt(arguments[2], row);
            Matcher matcher = expression.pattern().matcher(text);
            var replaced = new StringBuilder();
            int copied = 0;
            for (boolean found = matcher.find(); found; found = expression.isGlobal() && matcher.find()) {
                // After an empty match, the search moves on by one char, which may be half a character.
                if (matcher.start() == text.length() || !Character.isLowSurrogate(text.charAt(matcher.start()))) {
                    expand(replacement, matcher, replaced.append(text, copied, matcher.start()));
                    copied = matcher.end();
                }
            }
            return replaced.append(text, copied, text.length()).toString();
        });
    }

    /** A backslash and a digit is a group, {@code \&} the whole match, and two backslashes are one. */
    private static void expand(String replacement, Matcher match, StringBuilder target) {
        int i = 0;
        while (i < replacement.length()) {
            char character = replacement.charAt(i++);
            char escaped = character == '\\' && i < replacement.length() ? replacement.charAt(i) : ' ';
            if (escaped == '&' || (escaped >= '0' && escaped <= '9')) {
                target.append(group(match, escaped == '&' ? 0 : escaped - '0'));
                i++;
            } else {
                target.append(character);
                i += escaped == '\\' ? 1 : 0;
            }
            TextLength.check(target.length());
        }
    }

    private static String group(Matcher match, long number) {
        boolean exists = number >= 0 && number <= match.groupCount();
        return exists ? Objects.requireNonNullElse(match.group((int) number), "") : "";
    }
}
