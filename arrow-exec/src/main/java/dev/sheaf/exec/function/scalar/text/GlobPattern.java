package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import java.util.List;

/** The operator GLOB. It takes time in proportion to the product of the two lengths at most. */
public final class GlobPattern {
    private static final int NO_MATCH = -1;

    private GlobPattern() {}

    public static List<Overload> functions() {
        return List.of(function(
                        "~~~",
                        "`GLOB`: `*` matches any text, `?` a character, and `[a-c]` or `[!a-c]` one of a set. A backslash escapes.")
                .takes(DataType.VARCHAR, DataType.VARCHAR)
                .returns(DataType.BOOLEAN)
                .neverFails()
                .kernel(Kernels.longPerRow((arguments, row) ->
                        matches(characters(arguments[0], row), characters(arguments[1], row)) ? 1 : 0)));
    }

    private static int[] characters(FlatVector texts, int row) {
        return Kernels.textAt(texts, row).codePoints().toArray();
    }

    /** After a mismatch, only the last star needs to take one more character. */
    private static boolean matches(int[] text, int[] pattern) {
        int afterStar = NO_MATCH;
        int starEnd = 0;
        int next = 0;
        int at = 0;
        while (at < text.length) {
            if (next < pattern.length && pattern[next] == '*') {
                afterStar = ++next;
                starEnd = at;
                continue;
            }
            next = next < pattern.length ? matchOne(text[at++], pattern, next) : NO_MATCH;
            if (next == NO_MATCH) {
                if (afterStar == NO_MATCH) {
                    return false;
                }
                Checkpoint.tick();
                next = afterStar;
                at = ++starEnd;
            }
        }
        return Arrays.stream(pattern, next, pattern.length).allMatch(character -> character == '*');
    }

    /** The position after the element at {@code start}, if that matches the character. */
    private static int matchOne(int character, int[] pattern, int start) {
        return switch (pattern[start]) {
            case '?' -> start + 1;
            case '[' -> matchSet(character, pattern, start + 1);
            case '\\' -> start + 1 < pattern.length && pattern[start + 1] == character ? start + 2 : NO_MATCH;
            default -> pattern[start] == character ? start + 1 : NO_MATCH;
        };
    }

    /** A closing bracket that comes first is a member. A set that is not closed matches nothing. */
    private static int matchSet(int character, int[] pattern, int start) {
        boolean isNegated = start < pattern.length && pattern[start] == '!';
        int first = isNegated ? start + 1 : start;
        boolean isMember = false;
        for (int i = first; i < pattern.length; i++) {
            if (pattern[i] == ']' && i > first) {
                return isMember == isNegated ? NO_MATCH : i + 1;
            }
            int least = pattern[i];
            if (i + 2 < pattern.length && pattern[i + 1] == '-' && pattern[i + 2] != ']') {
                i += 2;
            }
            isMember |= least <= character && character <= pattern[i];
        }
        return NO_MATCH;
    }
}
