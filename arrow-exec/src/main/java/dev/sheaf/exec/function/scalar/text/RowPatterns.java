package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.InvalidPatternException;
import dev.sheaf.exec.regex.Regex;
import dev.sheaf.exec.regex.RegexFlag;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.vector.FlatVector;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The matcher for each row of a call whose first argument is a text, and whose second is a regular expression. */
final class RowPatterns {
    /** An escape, a class in brackets, or any other character. */
    private static final Regex SIMILAR_PIECE =
            Regex.compile("\\\\.|\\[(?:\\[:\\w+:]|\\\\.|[^]])+]|.", Set.of(RegexFlag.DOT_ALL));

    private final ParsedArgument<Expression> expressions;
    private final MemoryReservation matcherMemory;
    private @Nullable RegexMatcher matcher;
    private boolean isGlobal;

    record Expression(Regex regex, boolean isGlobal) {}

    RowPatterns(ParsedArgument<Expression> expressions, MemoryReservation memory) {
        this.expressions = expressions;
        matcherMemory = memory.child();
    }

    static ParsedArgument<Expression> withOptions(CallSite call, int optionsArgument, String defaultOptions) {
        Function<List<String>, Expression> compiler =
                texts -> compile(texts.getFirst(), texts.size() > 1 ? texts.get(1) : defaultOptions);
        return new ParsedArgument<>(call, compiler, 1, optionsArgument);
    }

    static ParsedArgument<Expression> similar(CallSite call) {
        return ParsedArgument.of(call, 1, pattern -> compile(translateSimilar(pattern), "s"));
    }

    private static Expression compile(String pattern, String options) {
        Set<RegexFlag> flags = EnumSet.noneOf(RegexFlag.class);
        for (int i = 0; i < options.length(); i++) {
            switch (options.charAt(i)) {
                case 'i' -> flags.add(RegexFlag.IGNORE_CASE);
                case 'c' -> flags.remove(RegexFlag.IGNORE_CASE);
                case 's' -> flags.add(RegexFlag.DOT_ALL);
                case 'm' -> flags.add(RegexFlag.MULTILINE);
                case 'g' -> {}
                default ->
                    throw KernelErrors.data(
                            "Invalid regular expression options '" + options + "': use c, g, i, m or s");
            }
        }
        try {
            return new Expression(Regex.compile(pattern, flags), options.contains("g"));
        } catch (InvalidPatternException invalid) {
            throw KernelErrors.data("Invalid regular expression '" + pattern + "': " + invalid.getMessage());
        }
    }

    /** A bare dot is a dot to PostgreSQL and any character to DuckDB, so either reading would mislead someone. */
    private static String translateSimilar(String pattern) {
        var translated = new StringBuilder();
        RegexMatcher pieces =
                SIMILAR_PIECE.matcher(MemoryReservation.unbudgeted()).reset(pattern);
        while (pieces.find()) {
            String piece = pieces.group(0);
            translated.append(
                    switch (piece) {
                        case "%" -> "(?:.*)";
                        case "_" -> ".";
                        case ".", "^", "$" ->
                            throw KernelErrors.data("Ambiguous " + piece + " in the SIMILAR TO pattern '" + pattern
                                    + "': put a backslash before it, or use regexp_full_match");
                        default -> piece;
                    });
        }
        return translated.toString();
    }

    /** The row's pattern, before its first match in the row's text. */
    RegexMatcher matcher(FlatVector[] arguments, int row) {
        Expression expression = expressions.at(arguments, row);
        RegexMatcher current = matcher;
        if (current == null || !current.regex().equals(expression.regex())) {
            matcher = null;
            matcherMemory.close();
            current = expression.regex().matcher(matcherMemory);
            matcher = current;
            isGlobal = expression.isGlobal();
        }
        Text text = Text.at(arguments[0], row);
        return current.reset(text.data(), text.start(), text.end());
    }

    /** Whether the last row has the option {@code g}. */
    boolean isGlobal() {
        return isGlobal;
    }
}
