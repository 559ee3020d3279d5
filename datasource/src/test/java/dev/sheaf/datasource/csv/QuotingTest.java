package dev.sheaf.datasource.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.catalog.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Escapes, stray quotes, and what quotes say about NULL. */
class QuotingTest extends CsvFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,12" pipe¶2,"x""y" │ │ a BIGINT, b VARCHAR │ 1|12" pipe / 2|x"y
            a,b¶1,"x\\"y"¶2,z       │ │ a BIGINT, b VARCHAR │ 1|x"y / 2|z
            a,b¶1,"c:\\"¶2,z        │ │ a BIGINT, b VARCHAR │ 1|c:\\ / 2|z
            a→b¶1→"Big" Jim¶2→z     │ │ a BIGINT, b VARCHAR │ 1|"Big" Jim / 2|z
            """)
    void theEscapeIsDetected(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,""¶2,¶"",x │ │ a BIGINT, b VARCHAR │ 1| / 2|NULL / NULL|x
            a,b¶,""¶"",¶x,y  │ │ a VARCHAR, b VARCHAR │ NULL| / NULL|NULL / x|y
            a,b¶1,"NA"¶2,NA  │ nullstr=NA │ a BIGINT, b VARCHAR │ 1|NA / 2|NULL
            a,b¶1,""         │ allow_quoted_nulls=true │ a BIGINT, b VARCHAR │ 1|NULL
            "a","b"¶"1",""   │ │ a BIGINT, b VARCHAR │ 1|NULL
            """)
    void quotesMakeTextUnlessEverythingHasThem(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶"12" pipe",3¶"x""y",4 │ strict_mode=false │ a VARCHAR, b BIGINT │ 12" pipe|3 / x"y|4
            a,b¶"a "b" c, d",3        │ strict_mode=false │ a VARCHAR, b BIGINT │ a "b" c, d|3
            a,b¶"Big" Jim,3¶"x",4     │ strict_mode=false │ a VARCHAR, b BIGINT │ "Big" Jim|3 / x|4
            a,b¶"Big" Jim,"x"         │ strict_mode=false │ a VARCHAR, b VARCHAR │ "Big" Jim|x
            a,b¶"open,3¶"x",4¶"end,5  │ strict_mode=false │ a VARCHAR, b BIGINT │ "open|3 / x|4 / "end|5
            """)
    void aStrayQuoteIsTextOnRequestAndSwallowsNoRow(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,x¶2,"y¶3,z     │ │ line 3: a quote is never closed.*strict_mode = false
            a,b¶1,x¶2,"y"z       │ │ line 3: a quoted field goes on.*strict_mode = false
            1,"12" pipe",3¶2,x,4 │ │ line 1: .*strict_mode = false
            """)
    void aStrayQuoteIsNamed(String text, String options, String message) {
        assertFails(text, options).containsPattern(message);
    }

    @Test
    void strayQuotesDoNotMoveTheEndsOfChunks() {
        int repeats = 30_000;
        String text = "a,b¶" + "1,\"12\" pipe\"¶2,\"open¶3,\"x¶y\"¶4,\"Big\" Jim¶".repeat(repeats);
        String expected = " / 1|12\" pipe / 2|\"open / 3|x\ny / 4|\"Big\" Jim".repeat(repeats);
        assertThat(" / " + rows(read(text, "strict_mode=false"))).isEqualTo(expected);
    }
}
