package dev.sheaf.exec.regex;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.Map;
import java.util.Set;

/**
 * A compiled regular expression, with RE2's syntax and its choice of match: the leftmost, and of those the one that a
 * backtracking search would find first. It is immutable, and each thread makes a {@link #matcher} of its own.
 */
public final class Regex {
    private static final int MAX_CHARACTERS = 50_000;
    private static final int MAX_ITEMS = 50_000;

    final Program forward;
    final Program backward;
    final Alphabet alphabet;
    final Landmarks landmarks;

    private final String pattern;
    private final int groupCount;
    private final Map<String, Integer> groupsByName;

    private Regex(String pattern, PatternParser parser) {
        this.pattern = pattern;
        Node tree = parser.parse();
        PatternLimit.require(tree.items(), MAX_ITEMS, "items, with counted repeats written out");
        groupCount = parser.groupCount();
        groupsByName = parser.groupsByName();
        forward = new Program(tree, false);
        backward = new Program(tree, true);
        alphabet = new Alphabet(forward);
        landmarks = new Landmarks(tree);
    }

    /** Throws {@link InvalidPatternException} if the text is not a pattern. */
    public static Regex compile(String pattern, Set<RegexFlag> flags) {
        PatternLimit.require(pattern.length(), MAX_CHARACTERS, "characters");
        return new Regex(pattern, new PatternParser(pattern, flags));
    }

    /** The matcher charges {@code memory} as it grows, by a few megabytes at most, and is done when that is closed. */
    public RegexMatcher matcher(MemoryReservation memory) {
        return new RegexMatcher(this, memory);
    }

    public int groupCount() {
        return groupCount;
    }

    /** The number of the group of that name, or -1. */
    public int groupNamed(String name) {
        return groupsByName.getOrDefault(name, -1);
    }

    /** The pattern as it was written. */
    @Override
    public String toString() {
        return pattern;
    }
}
