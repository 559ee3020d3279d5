package dev.sheaf.promql.syntax;

import static dev.sheaf.promql.syntax.PromqlParsing.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromqlParsingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a + b * c           | a + (b * c)
            a - b - c           | (a - b) - c
            a ^ b ^ c           | a ^ (b ^ c)
            -a ^ b              | -(a ^ b)
            a or b unless c > d | a or (b unless (c > d))
            a[1h30m]            | a[5400]
            0x1F + 017 + 1_000  | 31 + 15 + 1000
            a{b="c",} # comment | a{b='c'}
            """)
    void twoSpellingsGiveOneTree(String written, String explicit) {
        assertThat(parse(written)).isEqualTo(parse(explicit));
    }

    @Test
    void parenthesesChangeTheTree() {
        assertThat(parse("(a + b) * c")).isNotEqualTo(parse("a + b * c"));
    }

    @Test
    void escapesGiveBytesExceptBetweenBackticks() {
        assertThat(parse("'\\xc3\\251\\n'")).isEqualTo(new PromqlTree.StringLiteral("é\n"));
        assertThat(parse("`\\n`")).isEqualTo(new PromqlTree.StringLiteral("\\n"));
    }

    @Test
    void aPatternMustMatchAWholeValue() {
        LabelMatcher matcher =
                ((PromqlTree.Selector) parse("{job=~'api|web.'}")).matchers().getFirst();
        assertThat(List.of("api", "apis", "web\n", ""))
                .filteredOn(matcher::accepts)
                .containsExactly("api", "web\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a +       | unexpected end
            a{b="c}   | a string is not closed
            a[1m1h]   | from the largest to the smallest
            "\\xff"   | not valid UTF-8
            a{b=~"("} | bad regular expression
            1e999     | too large
            """)
    void aFaultIsNamed(String query, String message) {
        assertThatThrownBy(() -> parse(query))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining(message);
    }
}
