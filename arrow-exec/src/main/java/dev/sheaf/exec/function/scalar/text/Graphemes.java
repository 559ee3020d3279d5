package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The functions that count what a reader sees as one character, such as a flag or a letter with its accents. */
public final class Graphemes {
    private static final Pattern GRAPHEME = Pattern.compile("\\X");

    private Graphemes() {}

    public static List<Overload> functions() {
        return List.of(
                function(
                                "length_grapheme",
                                "The number of grapheme clusters, which is what a reader sees as characters.")
                        .takes(VARCHAR)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(longPerRow((in, row) -> count(textAt(in[0], row)))),
                cutting(
                        "left_grapheme",
                        "As `left`, in clusters.",
                        (text, n) -> part(text, 0, n < 0 ? count(text) + n : n)),
                cutting(
                        "right_grapheme",
                        "As `right`, in clusters.",
                        (text, n) -> part(text, n < 0 ? -n : count(text) - n, Integer.MAX_VALUE)),
                function(
                                "substring_grapheme",
                                "So many clusters from a position. A negative position counts from the end.")
                        .takes(VARCHAR, BIGINT)
                        .optionally(BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> {
                            String text = textAt(in[0], row);
                            long position = number(in[1], row);
                            long first = position < 0 ? count(text) + position : position - 1;
                            long end = in.length > 2 ? first + number(in[2], row) : Long.MAX_VALUE;
                            return part(text, Math.min(first, end), Math.max(first, end));
                        })));
    }

    private static Overload cutting(String name, String description, BiFunction<String, Long, String> cut) {
        return function(name, description)
                .takes(VARCHAR, BIGINT)
                .returns(VARCHAR)
                .neverFails()
                .kernel(textPerRow((in, row) -> cut.apply(textAt(in[0], row), number(in[1], row))));
    }

    /** No text is longer than this allows for, and sums of these cannot overflow. */
    private static long number(FlatVector numbers, int row) {
        return Math.clamp(longs(numbers)[row], -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    private static long count(String text) {
        return GRAPHEME.matcher(text).results().count();
    }

    /** The clusters from {@code first} up to but without {@code end}, as far as there are any. */
    private static String part(String text, long first, long end) {
        return GRAPHEME.matcher(text)
                .results()
                .limit(Math.max(end, 0))
                .skip(Math.max(first, 0))
                .map(MatchResult::group)
                .collect(Collectors.joining());
    }
}
