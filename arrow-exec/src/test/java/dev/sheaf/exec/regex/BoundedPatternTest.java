package dev.sheaf.exec.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BoundedPatternTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(a{30}){30}",
                "(?:ab|cd){5,90}",
                "(x[)(]{20}){20,}",
                "(\\({30}\\)){30}",
                "([]a]{30}[^]]){30}",
                "(\\Q)(\\E{30}){30}",
                "([[:alpha:])]{30}){30}",
                "(\\x{29}{30}\\p{Greek}){30}",
                "(?i)(?P<n>a*?b+){200}",
                "(a{30}(?i)){30}",
                "(a{30})(?i){30}"
            })
    void theEstimateIsNearTheProgramsSize(String pattern) {
        long actual = Pattern.compile(pattern).programSize();
        assertThat(new PatternCost(pattern, false).instructions()).isBetween(actual * 2 / 3, actual * 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(?i)\u1C80",
                "(?si:[\\x80-\\x{ffff}])",
                "(?i)\\Q\u1C88\\E",
                "(?i)(?-i:a)[^\\x{01c84}]",
                "(?i)[\\0-\u2000]"
            })
    void lettersWhoseFoldingWouldNeverEndAreRefused(String pattern) {
        assertThatThrownBy(() -> BoundedPattern.compile(pattern, 0)).hasMessageContaining("U+1C80");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?-i:[\\x80-\\x{ffff}])", "[\\x00-\\x{10FFFF}]", "[^a]", "\\W", "[\\D-]", "\\P{Greek}"})
    void thoseLettersMatchWhereNothingFoldsThem(String pattern) {
        assertThat(BoundedPattern.compile(pattern, Pattern.CASE_INSENSITIVE)
                        .matcher("\u1C80")
                        .matches())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (                   | 1001 | levels of parentheses
            a{1000}             |   51 | counted repeats
            (a)                 | 1000 | capturing groups
            \\pL                | 2000 | Unicode classes
            (?i:[\u2000-\uFFFD]) |  100 | ranges that ignore case
            """)
    void aCostlyPatternIsRefused(String piece, int times, String limit) {
        assertThatThrownBy(() -> BoundedPattern.compile(piece.repeat(times), 0)).hasMessageContaining(limit);
    }
}
