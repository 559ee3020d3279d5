package dev.sheaf.exec.function.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LikePatternTest {
    private static final List<String> LETTERS = List.of("a", "a", "a", "b", "b", "`", "é", "😀");
    private static final List<String> SYMBOLS = List.of("%", "%", "%", "_", "a", "a", "b", "é", "😀", "\\a");

    private final Random random = new Random(1);

    /** The text lies among other bytes, or at its array's very end, since the search reads words beyond it. */
    @Test
    void agreesWithARegularExpression() {
        int matched = 0;
        for (int trial = 0; trial < 30_000; trial++) {
            String pattern = randomText(SYMBOLS, 7);
            String text = randomText(LETTERS, random.nextBoolean() ? 5 : 30);
            String before = randomText(LETTERS, 3);
            byte[] data = (before + text + randomText(LETTERS, 10)).getBytes(UTF_8);
            int start = before.getBytes(UTF_8).length;
            boolean expected =
                    Pattern.matches(pattern.replace("\\", "").replace("%", ".*").replace('_', '.'), text);
            assertThat(compile(pattern).matches(data, start, start + text.getBytes(UTF_8).length))
                    .as("'%s' LIKE '%s'", text, pattern)
                    .isEqualTo(expected);
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(3000);
    }

    @Test
    @Timeout(10)
    void manyWildcardsDoNotBacktrack() {
        byte[] text = "a".repeat(100_000).getBytes(UTF_8);
        assertThat(compile("%a_".repeat(50) + "%b%").matches(text, 0, text.length))
                .isFalse();
    }

    @Test
    void thePrefixEndsAtTheFirstWildcard() {
        assertThat(compile("5\\%é_x%").prefix()).isEqualTo("5%é".getBytes(UTF_8));
        assertThat(compile("ab%%").isPrefixOnly()).isTrue();
        assertThat(compile("ab").isPrefixOnly()).isFalse();
        assertThat(compile("ab_%").isPrefixOnly()).isFalse();
        assertThat(compile("ab%c%").isPrefixOnly()).isFalse();
    }

    private static LikePattern compile(String pattern) {
        return LikePattern.compile(pattern, LikePattern.DEFAULT_ESCAPE, false);
    }

    private String randomText(List<String> pieces, int maxLength) {
        return random.ints(random.nextInt(maxLength + 1), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }
}
