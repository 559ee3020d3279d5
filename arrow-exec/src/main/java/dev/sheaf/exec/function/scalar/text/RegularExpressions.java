package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.text.RowPatterns.withOptions;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The functions of regular expressions. They have RE2's syntax, and take time linear in the text. */
public final class RegularExpressions {
    private RegularExpressions() {}

    public static List<Overload> functions() {
        return List.of(
                operator(
                        "~",
                        "Whether the pattern matches anywhere. A dot matches a line break too.",
                        "s",
                        RegexMatcher::occurs),
                operator("~*", "As `~`, ignoring case.", "si", RegexMatcher::occurs),
                operator("!~", "The opposite of `~`.", "s", matcher -> !matcher.occurs()),
                operator("!~*", "The opposite of `~*`.", "si", matcher -> !matcher.occurs()),
                predicate(
                        function("regexp_matches", "Whether the pattern matches anywhere, under the options.")
                                .alias("regexp_like")
                                .takes(VARCHAR, VARCHAR)
                                .optionally(VARCHAR),
                        call -> withOptions(call, 2, ""),
                        RegexMatcher::occurs),
                predicate(
                        function("regexp_full_match", "Whether the pattern matches the whole text, under the options.")
                                .takes(VARCHAR, VARCHAR)
                                .optionally(VARCHAR),
                        call -> withOptions(call, 2, ""),
                        RegexMatcher::matches),
                predicate(
                        function(
                                        "similar_to",
                                        "`x SIMILAR TO pattern`: a whole match, with `%` and `_` as in LIKE. A dot needs a backslash.")
                                .takes(VARCHAR, VARCHAR),
                        RowPatterns::similar,
                        RegexMatcher::matches),
                function("regexp_extract", "The first match or its group of that number, or else empty text.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(BIGINT)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> withOptions(call, 3, "").canFail(call))
                        .kernelWith(RegularExpressions::extract),
                function("substring", "The first match, or its first group if it has any, or else NULL.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .seesNulls()
                        .kernelWith(RegularExpressions::firstMatch),
                function("regexp_replace", "Replaces the first match, or with option `g` all. `\\1` is a group.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> withOptions(call, 3, "").canFail(call))
                        .kernelWith(RegularExpressions::replace));
    }

    private static Overload operator(String symbol, String description, String options, Predicate<RegexMatcher> test) {
        return predicate(
                function(symbol, description).takes(VARCHAR, VARCHAR), call -> withOptions(call, 2, options), test);
    }

    private static Overload predicate(
            Definition definition,
            Function<CallSite, ParsedArgument<RowPatterns.Expression>> expressions,
            Predicate<RegexMatcher> test) {
        return definition
                .returns(BOOLEAN)
                .failsIf(call -> expressions.apply(call).canFail(call))
                .kernelWith((call, memory) -> {
                    var patterns = new RowPatterns(expressions.apply(call), memory);
                    return Kernels.longPerRow((arguments, row) -> test.test(patterns.matcher(arguments, row)) ? 1 : 0);
                });
    }

    private static Kernel extract(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(withOptions(call, 3, ""), memory);
        return Kernels.perRow((arguments, row, result) -> {
            RegexMatcher matcher = patterns.matcher(arguments, row);
            long group = arguments.length > 2 ? Kernels.longs(arguments[2])[row] : 0;
            Text text = Text.at(arguments[0], row);
            if (group < 0
                    || group > matcher.regex().groupCount()
                    || !lendGroup(text, matcher, (int) group, result, row)) {
                text.lend(text.start(), text.start(), result, row);
            }
        });
    }

    private static Kernel firstMatch(CallSite call, MemoryReservation memory) {
        var patterns = new RowPatterns(withOptions(call, 2, "s"), memory);
        return Kernels.perRow((arguments, row, result) -> {
            if (!arguments[0].isNull(row) && !arguments[1].isNull(row)) {
                RegexMatcher matcher = patterns.matcher(arguments, row);
                if (lendGroup(
                        Text.at(arguments[0], row),
                        matcher,
                        Math.min(1, matcher.regex().groupCount()),
                        result,
                        row)) {
                    return;
                }
            }
            result.setNull(row);
        });
    }

    /** Makes the row a view of that group of the first match, if there is one. */
    private static boolean lendGroup(Text text, RegexMatcher matcher, int group, FlatVector result, int row) {
        boolean exists = matcher.find() && matcher.start(group) != RegexMatcher.ABSENT;
        if (exists) {
            text.lend(matcher.start(group), matcher.end(group), result, row);
        }
        return exists;
    }

    private static Kernel replace(CallSite call, MemoryReservation memory) {
        return Kernels.perRow(new RegexReplace(new RowPatterns(withOptions(call, 3, ""), memory), memory));
    }
}
