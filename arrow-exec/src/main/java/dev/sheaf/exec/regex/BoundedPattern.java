package dev.sheaf.exec.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;

/** A regular expression in RE2's syntax, whose compiling and matching take bounded memory and linear time. */
public final class BoundedPattern {
    private static final int MAX_CHARACTERS = 50_000;
    private static final int MAX_INSTRUCTIONS = 50_000;
    private static final int MAX_DEPTH = 1000;
    private static final int MAX_CLASS_MEMBERS = 2_000_000;

    /** A matcher may hold the bounds of every group for every instruction. */
    private static final int MAX_INSTRUCTIONS_TIMES_GROUPS = 2_000_000;

    /** RE2/J recurses along a program's branches, in small frames. */
    private static final int INSTRUCTIONS_PER_STACK_LEVEL = 4;

    private final Pattern pattern;

    private BoundedPattern(Pattern pattern) {
        this.pattern = pattern;
    }

    /**
     * {@code flags} are those of {@link Pattern}.
     *
     * @throws PatternSyntaxException if the text is not a pattern, for the caller to explain in its own terms
     */
    public static BoundedPattern compile(String text, int flags) {
        require(text.length(), MAX_CHARACTERS, "characters");
        var cost = new PatternCost(text, (flags & Pattern.CASE_INSENSITIVE) != 0);
        require(cost.depth(), MAX_DEPTH, "levels of parentheses");
        require(cost.instructions(), MAX_INSTRUCTIONS, "items, with counted repeats written out");
        require(cost.instructions() * cost.groups(), MAX_INSTRUCTIONS_TIMES_GROUPS, "items times capturing groups");
        require(cost.classMembers(), MAX_CLASS_MEMBERS, "members of Unicode classes and of ranges that ignore case");
        if (cost.foldsForever()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "A regular expression cannot ignore the case of the letters U+1C80 to U+1C88: put the character"
                            + " or the class that holds them inside (?-i:...)");
        }
        DeepStack.require(cost.depth() + (int) cost.instructions() / INSTRUCTIONS_PER_STACK_LEVEL);
        return new BoundedPattern(Pattern.compile(text, flags));
    }

    private static void require(long amount, int limit, String unit) {
        if (amount > limit) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The regular expression is too large: the limit is " + limit + " " + unit);
        }
    }

    public Matcher matcher(String text) {
        return pattern.matcher(MeteredText.of(text, pattern.programSize()));
    }

    public int groupCount() {
        return pattern.groupCount();
    }

    /** The pattern as it was written. */
    @Override
    public String toString() {
        return pattern.pattern();
    }
}
