package dev.sheaf.exec.regex;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses RE2's syntax. */
final class PatternParser {
    private static final int MAX_DEPTH = 1000;
    private static final int MAX_COUNT = 1000;

    /** What a walk over the tree may need for each level of parentheses. */
    private static final int STACK_LEVELS_PER_GROUP = 8;

    /** A brace that begins no such count is a literal. */
    private static final Pattern COUNT = Pattern.compile("\\{(0|[1-9]\\d*)(,(0|[1-9]\\d*)?)?}");

    private static final Pattern NAME = Pattern.compile("P?<(\\w+)>");
    private static final Pattern FLAGS = Pattern.compile("([imsU]*)(?:-([imsU]+))?([:)])");
    private static final CharSet ALL_BUT_NEWLINE = CharSet.NEWLINE.complement();

    private final PatternReader reader;
    private final Map<String, Integer> groupsByName = new HashMap<>();
    private Set<RegexFlag> flags = EnumSet.noneOf(RegexFlag.class);
    private int groupCount;
    private int depth;

    PatternParser(String pattern, Set<RegexFlag> initialFlags) {
        reader = new PatternReader(pattern);
        flags.addAll(initialFlags);
    }

    Node parse() {
        Node tree = readChoice();
        if (!reader.isAtEnd()) {
            throw new InvalidPatternException("unexpected )");
        }
        return tree;
    }

    int groupCount() {
        return groupCount;
    }

    Map<String, Integer> groupsByName() {
        return groupsByName;
    }

    private Node readChoice() {
        List<Node> options = new ArrayList<>();
        do {
            options.add(readSequence());
        } while (reader.skip("|"));
        return options.size() == 1 ? options.getFirst() : new Node.Choice(options);
    }

    private Node readSequence() {
        List<Node> parts = new ArrayList<>();
        boolean followsRepeat = false;
        int partsAtLastRepeat = 0;
        while (!reader.isAtEnd() && !reader.sees("|") && !reader.sees(")")) {
            Checkpoint.tick();
            Count count = readCount();
            if (count == null) {
                readItem(parts);
            } else if (followsRepeat) {
                throw new InvalidPatternException("invalid nested repetition operator");
            } else if (parts.isEmpty()) {
                throw new InvalidPatternException("missing argument to repetition operator");
            } else {
                if (parts.size() == partsAtLastRepeat) {
                    // As in a*(?i)+, which nests without parentheses.
                    descend();
                }
                boolean isGreedy = reader.skip("?") == flags.contains(RegexFlag.UNGREEDY);
                parts.add(new Node.Repeat(parts.removeLast(), count.least(), count.most(), isGreedy));
                partsAtLastRepeat = parts.size();
            }
            followsRepeat = count != null;
        }
        return parts.size() == 1 ? parts.getFirst() : new Node.Sequence(parts);
    }

    private record Count(int least, int most) {}

    private @Nullable Count readCount() {
        if (reader.skip("*")) {
            return new Count(0, Node.Repeat.UNBOUNDED);
        } else if (reader.skip("+")) {
            return new Count(1, Node.Repeat.UNBOUNDED);
        } else if (reader.skip("?")) {
            return new Count(0, 1);
        }
        MatchResult count = reader.sees("{") ? reader.read(COUNT) : null;
        if (count == null) {
            return null;
        }
        int least = number(count.group(1), 0);
        if (count.group(2) == null) {
            return new Count(least, least);
        }
        return new Count(least, count.group(3) == null ? Node.Repeat.UNBOUNDED : number(count.group(3), least));
    }

    private static int number(String digits, int least) {
        double number = Double.parseDouble(digits);
        if (number < least || number > MAX_COUNT) {
            throw new InvalidPatternException("invalid repeat count");
        }
        return (int) number;
    }

    /** A quotation adds any number of parts, and a change of flags adds none. */
    private void readItem(List<Node> parts) {
        boolean ignoresCase = flags.contains(RegexFlag.IGNORE_CASE);
        Assertion assertion = readAssertion();
        if (assertion != null) {
            parts.add(assertion);
        } else if (reader.skip("(?")) {
            readSpecialGroup(parts);
        } else if (reader.skip("(")) {
            parts.add(new Node.Group(++groupCount, readEnclosed(flags)));
        } else if (reader.skip("\\Q")) {
            while (!reader.isAtEnd() && !reader.skip("\\E")) {
                parts.add(new Node.OneOf(reader.readLiteral(ignoresCase)));
            }
        } else if (reader.skip(".")) {
            parts.add(new Node.OneOf(flags.contains(RegexFlag.DOT_ALL) ? CharSet.ALL : ALL_BUT_NEWLINE));
        } else {
            parts.add(new Node.OneOf(reader.readSet(ignoresCase)));
        }
    }

    private @Nullable Assertion readAssertion() {
        if (reader.skip("^")) {
            return flags.contains(RegexFlag.MULTILINE) ? Assertion.LINE_START : Assertion.TEXT_START;
        } else if (reader.skip("$")) {
            return flags.contains(RegexFlag.MULTILINE) ? Assertion.LINE_END : Assertion.TEXT_END;
        } else if (reader.skip("\\A")) {
            return Assertion.TEXT_START;
        } else if (reader.skip("\\z")) {
            return Assertion.TEXT_END;
        } else if (reader.skip("\\b")) {
            return Assertion.WORD_BOUNDARY;
        }
        return reader.skip("\\B") ? Assertion.NO_WORD_BOUNDARY : null;
    }

    private void readSpecialGroup(List<Node> parts) {
        MatchResult name = reader.read(NAME);
        if (name != null) {
            if (groupsByName.put(name.group(1), ++groupCount) != null) {
                throw new InvalidPatternException("duplicate capture group name");
            }
            parts.add(new Node.Group(groupCount, readEnclosed(flags)));
            return;
        }
        MatchResult change = reader.read(FLAGS);
        if (change == null) {
            throw new InvalidPatternException("invalid or unsupported Perl syntax");
        }
        Set<RegexFlag> changed = EnumSet.copyOf(flags);
        changed.addAll(RegexFlag.of(change.group(1)));
        changed.removeAll(RegexFlag.of(change.group(2) == null ? "" : change.group(2)));
        if (change.group(3).equals(":")) {
            parts.add(readEnclosed(changed));
        } else {
            flags = changed;
        }
    }

    private Node readEnclosed(Set<RegexFlag> innerFlags) {
        Set<RegexFlag> outerFlags = flags;
        flags = innerFlags;
        descend();
        Node body = readChoice();
        if (!reader.skip(")")) {
            throw new InvalidPatternException("missing closing )");
        }
        depth--;
        flags = outerFlags;
        return body;
    }

    private void descend() {
        PatternLimit.require(++depth, MAX_DEPTH, "levels of parentheses");
        DeepStack.require(depth * STACK_LEVELS_PER_GROUP);
    }
}
