package dev.sheaf.exec.function.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

    /** A hit may straddle two rows, or lie in a row that is not selected. */
    @Test
    void aBatchMatchesAsItsRowsDo() {
        for (int trial = 0; trial < 2000; trial++) {
            LikePattern pattern = compile("%" + randomText(SYMBOLS, 5) + "%");
            var texts = new BytesVector(40, MemoryReservation.unbudgeted());
            for (int i = 0; i < texts.capacity(); i++) {
                int row = trial % 5 == 0 ? texts.capacity() - 1 - i : i;
                texts.set(row, randomText(LETTERS, 6).getBytes(UTF_8));
            }
            int[] rows = IntStream.range(0, texts.capacity())
                    .filter(row -> row == 1 || random.nextInt(4) > 0)
                    .toArray();
            var selection = new Selection().setCount(rows.length);
            System.arraycopy(rows, 0, selection.rows(), 0, rows.length);
            long[] expected = new long[texts.capacity()];
            for (int row : rows) {
                Text text = Text.at(texts, row);
                expected[row] = pattern.matches(text.data(), text.start(), text.end()) ? 1 : 0;
            }
            long[] results = new long[texts.capacity()];
            pattern.matchAll(texts, selection, results);
            assertThat(results).isEqualTo(expected);
        }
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
