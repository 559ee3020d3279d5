package dev.sheaf.exec.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegexTest {
    private final MemoryReservation memory = new MemoryBudget(16 << 20).reservation("Test");

    private RegexMatcher matcher(String pattern, String text) {
        return Regex.compile(pattern, Set.of()).matcher(memory).reset(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (?i)в              | \u1C80 | true
            (?i)[\\x80-\\x{ffff}] | k   | true
            (?i)σ              | ς      | true
            (?i)ß              | ẞ      | true
            (?i)i              | İ      | false
            (?i)I              | ı      | false
            (?i)\\W            | ſ      | false
            \\p{Old_Italic}    | 𐌀      | true
            \\p{So}            | 😀     | true
            a\\x{d800}         | a?     | false
            (a){0}b            | b      | true
            {?a                | {a     | true
            """)
    void matchesWholeTexts(String pattern, String text, boolean expected) {
        assertThat(matcher(pattern, text).matches()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"^(a|aa)+$", "^(a*)*$", "^(.*)(.*)(.*)(.*)c", "(a+)+[cd]"})
    void patternsThatMakeBacktrackingExplodeAreLinear(String pattern) {
        assertThat(matcher(pattern, "a".repeat(5000) + "b").find()).isFalse();
        assertThat(matcher(pattern, "a".repeat(500_000) + "b").find()).isFalse();
    }

    @Test
    void exponentiallyManyStatesStayWithinTheirRoom() {
        String text = randomLetters(50_000);
        RegexMatcher matcher = matcher("([ab]*)a[ab]{20}", text);
        assertThat(matcher.find()).isTrue();
        assertThat(matcher.end(1)).isEqualTo(text.lastIndexOf('a', text.length() - 21));
        assertThat(memory.held()).isBetween(1L << 10, 1L << 20);
    }

    @Test
    void aStopEndsOneLongMatch() {
        RegexMatcher matcher = matcher("a[ab]{1000}[cd]", randomLetters(1_000_000));
        Runnable stop = () -> {
            throw new SheafException(ErrorKind.TIMEOUT, "Too late");
        };
        assertThatThrownBy(() -> Checkpoint.during(stop, matcher::occurs)).hasMessageContaining("Too late");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (                          | 1001 | levels of parentheses
            (?i)a{1}(?i){1}            | 1001 | levels of parentheses
            a{1000}                    |   51 | counted repeats
            (?:(?:(?:){1000}){1000})   |    1 | counted repeats
            \\pL                       | 2000 | ranges of characters
            """)
    void aCostlyPatternIsRefused(String piece, int times, String limit) {
        assertThatThrownBy(() -> Regex.compile(piece.repeat(times), Set.of())).hasMessageContaining(limit);
    }

    private static String randomLetters(int count) {
        var letters = new StringBuilder();
        new Random(1).ints(count, 'a', 'c').forEach(letters::appendCodePoint);
        return letters.toString();
    }
}
