package dev.sheaf.exec.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Random patterns on random texts. {@code -Dregex.rounds} and {@code -Dregex.seed} make a longer or another run. */
class RegexAgainstRe2jTest {
    private static final int ROUNDS = Integer.getInteger("regex.rounds", 3000);
    private static final List<String> CHARACTERS =
            List.of("a", "a", "a", "b", "b", "c", "A", "k", "\u212A", "1", " ", "\n", "-", "é", "Ж", "ж", "€", "😀");
    private static final List<String> ATOMS = words("""
            a a a b b c ab abc é ж 😀 . . \\n \\d \\w \\W \\s \\S [ab] [^a] [a-k] [^\\w-] [[:upper:]] [é-ж] \\pL \\PL
            \\p{Cyrillic} (?i:k) (?i:ж) (?i:[^a-c]) (?s:.) ^ $ (?m:^) (?m:$) \\A \\z \\b \\B (?:)""");
    private static final List<String> REPEATS = words("* * + + ? ? *? +? ?? {2} {0,2} {1,3}? {2,}");
    private static final List<String> TOKENS = words("""
            a b k 1 7 0 , - - ^ $ . | ( ( ) ) [ [ ] ] {a } * + ? \\ \\ (?: (?i) (?U) (?s-i: (?-) (?P<n> (?<m> (?= (? {1} {2,1}
            {1,} {01} {1001} \\Q \\E \\d \\W \\b \\z \\Z \\C \\pL \\p{^Lu} \\p{Foo} \\x41 \\x{e9} \\x{110000} \\x4 \\141 \\1 \\0
            \\_ \\- \\n [:alpha:] [:^digit:] [:foo:] é""");

    private final Random random = new Random(Long.getLong("regex.seed", 1));

    @Test
    void matchesAndGroupsAgree() {
        for (int round = 0; round < ROUNDS; round++) {
            compare(pattern(4), 12, 10);
        }
    }

    @Test
    void theSameTextsArePatterns() {
        for (int round = 0; round < 5 * ROUNDS; round++) {
            String pattern = join(TOKENS, 1 + random.nextInt(7));
            assertThat(isRegex(pattern)).as(pattern).isEqualTo(isRe2(pattern));
            if (isRe2(pattern)) {
                compare(pattern, 4, 5);
            }
        }
    }

    /** The padding, which matches nothing, makes the program too large for the backtracker. */
    @Test
    void groupsOfLongMatchesAgree() {
        for (int round = 0; round < ROUNDS / 30; round++) {
            compare("(?s)(.*?)(?:" + pattern(3) + ")(.*)(?:#{1000})?", 3, 600);
        }
    }

    private void compare(String pattern, int texts, int longest) {
        Pattern expected = Pattern.compile(pattern);
        // A small budget leaves an automaton room for a few states, so that it keeps forgetting them.
        var budget = new MemoryBudget(random.nextBoolean() && longest < 100 ? 1 << 19 : 1 << 30);
        RegexMatcher actual = Regex.compile(pattern, Set.of()).matcher(budget.reservation("Test"));
        assertThat(actual.regex().groupCount()).as(pattern).isEqualTo(expected.groupCount());
        for (int i = 0; i < texts; i++) {
            String text = join(CHARACTERS, random.nextInt(longest));
            assertThat(outcomes(actual, text)).as("%s in '%s'", pattern, text).isEqualTo(outcomes(expected, text));
        }
    }

    /** The text lies between bytes that must not be looked at. */
    private static List<Object> outcomes(RegexMatcher matcher, String text) {
        byte[] data = ("a" + text + "abcabcabc").getBytes(UTF_8);
        matcher.reset(data, 1, data.length - 9);
        List<Object> outcomes = new ArrayList<>(List.of(matcher.occurs()));
        outcomes.add(matcher.matches() ? bounds(matcher) : "not whole");
        while (matcher.find()) {
            outcomes.add(bounds(matcher));
        }
        return outcomes;
    }

    private static List<Object> outcomes(Pattern pattern, String text) {
        List<Object> outcomes = new ArrayList<>(List.of(pattern.matcher(text).find()));
        Matcher whole = pattern.matcher(text);
        outcomes.add(whole.matches() ? bounds(whole, text) : "not whole");
        Matcher matcher = pattern.matcher(text);
        for (int from = 0; from <= text.length() && matcher.find(from); ) {
            outcomes.add(bounds(matcher, text));
            // RE2/J itself would step into the middle of a surrogate pair.
            int end = matcher.end();
            from = end > matcher.start() ? end : end == text.length() ? end + 1 : text.offsetByCodePoints(end, 1);
        }
        return outcomes;
    }

    private static List<String> bounds(RegexMatcher match) {
        List<String> bounds = new ArrayList<>();
        for (int group = 0; group <= match.regex().groupCount(); group++) {
            bounds.add(match.start(group) < 0 ? "absent" : (match.start(group) - 1) + ":" + match.group(group));
        }
        return bounds;
    }

    private static List<String> bounds(Matcher match, String text) {
        List<String> bounds = new ArrayList<>();
        for (int group = 0; group <= match.groupCount(); group++) {
            int start = match.start(group);
            bounds.add(
                    start < 0 ? "absent" : text.substring(0, start).getBytes(UTF_8).length + ":" + match.group(group));
        }
        return bounds;
    }

    private String pattern(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(9)) {
            case 0 -> join(ATOMS, 1);
            case 1, 2, 3 -> pattern(depth - 1) + pattern(depth - 1);
            case 4 -> "(?:" + pattern(depth - 1) + "|" + pattern(depth - 1) + ")";
            case 5 -> "(" + pattern(depth - 1) + ")";
            case 6 -> "(" + pattern(depth - 1) + ")" + join(REPEATS, 1);
            case 7 -> "(?:" + pattern(depth - 1) + ")" + join(REPEATS, 1);
            default -> join(ATOMS, 1) + join(REPEATS, 1);
        };
    }

    private static boolean isRegex(String pattern) {
        try {
            Regex.compile(pattern, Set.of());
            return true;
        } catch (InvalidPatternException _) {
            return false;
        }
    }

    private static boolean isRe2(String pattern) {
        try {
            Pattern.compile(pattern);
            return true;
        } catch (PatternSyntaxException _) {
            return false;
        }
    }

    private String join(List<String> pieces, int count) {
        var joined = new StringBuilder();
        for (int i = 0; i < count; i++) {
            joined.append(pieces.get(random.nextInt(pieces.size())));
        }
        return joined.toString();
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
