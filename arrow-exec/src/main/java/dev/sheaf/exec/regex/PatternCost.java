package dev.sheaf.exec.regex;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Estimates from a regular expression's text what RE2/J would make of it. RE2/J has no limits of its own, and unrolls
 * counted repeats, so that {@code ((a{1000}){1000}){1000}} is a program of a billion instructions.
 *
 * <p>It reads only as much syntax as it needs, and leaves mistakes for RE2/J to report.
 */
final class PatternCost {
    /** RE2/J 1.8 never finishes folding the case of these old Cyrillic letters, whose other cases do not lead back. */
    private static final int FIRST_UNFOLDABLE = 0x1C80;

    private static final int LAST_UNFOLDABLE = 0x1C88;
    private static final int NO_CHARACTER = -1;
    private static final int LAST_FOLDED = 0x1044F;

    /** The bounds of the ranges in the largest, which is that of all letters. */
    private static final int MEMBERS_OF_NAMED_CLASS = 1300;

    private static final long SATURATED = Integer.MAX_VALUE;

    private static final Pattern COUNT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{0,4}))?}");
    private static final Pattern FLAGS = Pattern.compile("\\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])");
    private static final Pattern HEX_ESCAPE = Pattern.compile("x\\{0*(\\p{XDigit}{1,6})}|x(\\p{XDigit}{2})");
    private static final Pattern NAMED_CLASS = Pattern.compile("\\\\[pP](?:\\{\\^?\\w+}|\\w)|\\[:\\^?[a-z]+:]");

    private record Enclosing(long instructions, boolean ignoresCase) {}

    private final String pattern;
    private final Deque<Enclosing> enclosing = new ArrayDeque<>();
    private int at;
    private boolean ignoresCase;

    /** Of the innermost open group so far, and of its last item, which a count repeats. */
    private long instructions;

    private long lastItem;
    private long classMembers;
    private int groups;
    private int depth;
    private boolean foldsForever;

    PatternCost(String pattern, boolean ignoresCase) {
        this.pattern = pattern;
        this.ignoresCase = ignoresCase;
        while (at < pattern.length()) {
            readItem();
        }
        while (!enclosing.isEmpty()) {
            closeGroup();
        }
    }

    long instructions() {
        return instructions;
    }

    /** The groups that capture. */
    int groups() {
        return groups;
    }

    /** The characters and ranges that compiling the classes goes through one by one. */
    long classMembers() {
        return classMembers;
    }

    int depth() {
        return depth;
    }

    boolean foldsForever() {
        return foldsForever;
    }

    private void readItem() {
        Matcher count = pattern.charAt(at) == '{' ? read(COUNT) : null;
        if (count != null) {
            repeat(count);
        } else if (skip("(")) {
            openGroup();
        } else if (!enclosing.isEmpty() && skip(")")) {
            closeGroup();
        } else if (skip("*") || skip("+") || skip("?")) {
            instructions++;
            lastItem++;
        } else if (skip("\\Q")) {
            while (at < pattern.length() && !skip("\\E")) {
                addCharacter(next());
            }
        } else if (skip("[")) {
            readClass();
        } else {
            addCharacter(readCharacter());
        }
    }

    /** Each copy beyond the least number also needs a branch. */
    private void repeat(Matcher count) {
        int least = Integer.parseInt(count.group(1));
        String upper = count.group(2);
        int most = upper == null ? least : upper.isEmpty() ? least + 1 : Integer.parseInt(upper);
        instructions -= lastItem;
        add(lastItem * Math.max(1, most) + Math.max(0, most - least));
    }

    private void openGroup() {
        Matcher flags = read(FLAGS);
        if (flags == null || flags.group(3).equals(":")) {
            enclosing.push(new Enclosing(instructions, ignoresCase));
            depth = Math.max(depth, enclosing.size());
            groups += flags == null ? 1 : 0;
            instructions = flags == null ? 2 : 0;
            lastItem = 0;
        }
        if (flags != null) {
            boolean isCleared = flags.group(2) != null && flags.group(2).contains("i");
            ignoresCase = !isCleared && (ignoresCase || flags.group(1).contains("i"));
        }
    }

    private void closeGroup() {
        long inside = Math.max(1, instructions);
        Enclosing outer = enclosing.pop();
        instructions = outer.instructions();
        ignoresCase = outer.ignoresCase();
        add(inside);
    }

    private void readClass() {
        skip("^");
        // A bracket in first place is a member.
        for (boolean isFirst = true; at < pattern.length() && (isFirst || !skip("]")); isFirst = false) {
            int low = readCharacter();
            boolean isRange =
                    low != NO_CHARACTER && at + 1 < pattern.length() && !pattern.startsWith("-]", at) && skip("-");
            noteRange(low, isRange ? readCharacter() : low);
        }
        add(1);
    }

    private int readCharacter() {
        if (read(NAMED_CLASS) != null) {
            classMembers += MEMBERS_OF_NAMED_CLASS;
            return NO_CHARACTER;
        }
        if (at + 1 == pattern.length() || !skip("\\")) {
            return next();
        }
        Matcher hex = read(HEX_ESCAPE);
        return hex == null ? next() : Integer.parseInt(hex.group(hex.group(1) == null ? 2 : 1), 16);
    }

    private void addCharacter(int character) {
        noteRange(character, character);
        add(1);
    }

    private void noteRange(int low, int high) {
        // RE2/J does not fold a range that holds every letter.
        if (ignoresCase && (low > 'A' || high < LAST_FOLDED)) {
            classMembers += Math.max(0, Math.min(high, LAST_FOLDED) - low);
            foldsForever |= low <= LAST_UNFOLDABLE && high >= FIRST_UNFOLDABLE;
        }
    }

    private void add(long item) {
        lastItem = Math.min(item, SATURATED);
        instructions = Math.min(instructions + lastItem, SATURATED);
    }

    private int next() {
        int character = pattern.codePointAt(at);
        at += Character.charCount(character);
        return character;
    }

    private boolean skip(String text) {
        boolean isNext = pattern.startsWith(text, at);
        at += isNext ? text.length() : 0;
        return isNext;
    }

    private @Nullable Matcher read(Pattern syntax) {
        Matcher matcher = syntax.matcher(pattern).region(at, pattern.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }
}
