package dev.sheaf.datasource.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.catalog.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delimiters, headers and what stands above them. */
class TableShapeTest extends CsvFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "\uFEFFid,town,amount←¶1,Lyon,2.5←¶2,São Paulo,1000.25",
                "id,town,amount←1,Lyon,2.5←2,São Paulo,1000.25←",
                "id;town;amount¶1;Lyon;2,5¶2;São Paulo;1000,25¶",
                "id;town;amount¶1;Lyon;2,50¶2;São Paulo;1.000,25¶",
                "id;town;amount¶1;Lyon;2,5¶2;São Paulo;1\u00A0000,25¶",
                "id,town,amount¶1,Lyon,2.5¶2,São Paulo,\"1,000.25\"¶",
                "id→town→amount¶1→Lyon→25e-1¶2→São Paulo→1000.25¶",
                "id|town|amount¶1|Lyon|2.5¶2|São Paulo|1000.25¶",
                "sep=:¶id:town:amount¶1:Lyon:2.5¶2:São Paulo:1000.25¶",
                "id, town, amount¶1, \"Lyon\", 2.5¶2, São Paulo, 1000.25¶",
                "id, town, amount¶1,\"Lyon\", 2.5¶2, São Paulo, 1000.25¶",
                "id ,town ,amount ¶ 1 ,Lyon,2.5 ¶2,São Paulo,1000.25¶",
                "\"id\",\"town\",\"amount\"¶\"1\",\"Lyon\",\"2.5\"¶\"2\",\"São Paulo\",\"1000.25\"",
                "'id','town','amount'¶1,'Lyon',2.5¶2,'São Paulo',1000.25¶",
                "Sales¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "Sales,,¶,,¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "Sales, by town¶Exported,2025-01-31¶¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                ",,Values¶,,¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "Sales,,¶Year,2024,¶By:,Ann,¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "# From: a, b, c, d¶id;town;amount¶1;Lyon;2,5¶2;São Paulo;1000,25¶",
                "¶id,town,amount¶¶1,Lyon,2.5¶  ¶2,São Paulo,1000.25¶,,¶,,¶¶",
                "id,town,amount,¶1,Lyon,2.5,¶2,São Paulo,1000.25,¶",
                "id,town,amount¶1,Lyon,2.5,¶2,São Paulo,1000.25,¶"
            })
    void oneTableHasManySpellings(String text) {
        Table table = read(text, null);
        assertThat(columns(table)).isEqualTo("id BIGINT, town VARCHAR, amount DOUBLE");
        assertThat(rows(table)).isEqualTo("1|Lyon|2.5 / 2|São Paulo|1000.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            1,a¶2,b                   │ │ column0 BIGINT, column1 VARCHAR │ 1|a / 2|b
            1,5;2,5¶3,5;4,5           │ │ column0 DOUBLE, column1 DOUBLE │ 1.5|2.5 / 3.5|4.5
            1,n/a¶2,3                 │ │ column0 BIGINT, column1 VARCHAR │ 1|n/a / 2|3
            a,b¶x,y                   │ │ a VARCHAR, b VARCHAR │ x|y
            Our staff¶a,b¶x,y         │ │ a VARCHAR, b VARCHAR │ x|y
            a,b¶x,¶y,3                │ │ a VARCHAR, b BIGINT │ x|NULL / y|3
            a,b¶1,x¶y,z¶w,v           │ │ a VARCHAR, b VARCHAR │ 1|x / y|z / w|v
            a,b¶x,y¶z,w¶u,v¶t,1       │ │ a VARCHAR, b VARCHAR │ x|y / z|w / u|v / t|1
            a,A,,a¶1,2,3,4            │ │ a BIGINT, A_1 BIGINT, column2 BIGINT, a_2 BIGINT │ 1|2|3|4
            ,v¶0,5¶1,6                │ │ column0 BIGINT, v BIGINT │ 0|5 / 1|6
            land,2023,2024¶fr,1,2     │ │ land VARCHAR, 2023 BIGINT, 2024 BIGINT │ fr|1|2
            a¶1¶¶3                    │ │ a BIGINT │ 1 / NULL / 3
            Sales by town,¶town,n¶x,1 │ │ town VARCHAR, n BIGINT │ x|1
            Year,2024¶¶town,n¶x,1     │ │ town VARCHAR, n BIGINT │ x|1
            Our staff,,¶a,b,c¶x,y,z   │ │ a VARCHAR, b VARCHAR, c VARCHAR │ x|y|z
            a,b¶x,no¶¶y,no¶z,5        │ │ a VARCHAR, b VARCHAR │ x|no / y|no / z|5
            x,¶x,3¶z,4                │ │ column0 VARCHAR, column1 BIGINT │ x|NULL / x|3 / z|4
            a,5¶b,                    │ │ column0 VARCHAR, column1 BIGINT │ a|5 / b|NULL
            1,2,3¶7,1,9               │ │ column0 BIGINT, column1 BIGINT, column2 BIGINT │ 1|2|3 / 7|1|9
            """)
    void theHeaderIsToldFromTitlesAndData(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            ,a,b¶0,x,no¶1,y,5¶2,z,7 │ │ column0 BIGINT, a VARCHAR, b VARCHAR │ 0|x|no / 1|y|5 / 2|z|7
            ,a,b¶x,no,no¶y,3,4      │ │ column0 VARCHAR, a VARCHAR, b VARCHAR │ x|no|no / y|3|4
            ,a,b¶x,no,no¶y,3,4      │ header=true │ column0 VARCHAR, a VARCHAR, b VARCHAR │ x|no|no / y|3|4
            ,a¶0,x¶1,y              │ │ column0 BIGINT, a VARCHAR │ 0|x / 1|y
            a,b,¶1,no,x¶2,5,        │ │ a BIGINT, b VARCHAR, column2 VARCHAR │ 1|no|x / 2|5|NULL
            a,b,¶x,no¶y,5           │ │ a VARCHAR, b VARCHAR │ x|no / y|5
            a,,c¶1,x,no¶2,y,5       │ │ a BIGINT, column1 VARCHAR, c VARCHAR │ 1|x|no / 2|y|5
            a,,c¶w,x,no¶y,z,5       │ header=true │ a VARCHAR, column1 VARCHAR, c VARCHAR │ w|x|no / y|z|5
            a,¶x,no¶y,5             │ header=true │ a VARCHAR, column1 VARCHAR │ x|no / y|5
            a,,¶u,v,w¶x,y,z         │ header=true │ a VARCHAR, column1 VARCHAR, column2 VARCHAR │ u|v|w / x|y|z
            """)
    void aHeaderMayHaveGaps(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            k,2024-01-31¶x,1¶y,2   │ │ k VARCHAR, 2024-01-31 BIGINT │ x|1 / y|2
            Sales¶k,31/01/2024¶x,1 │ │ k VARCHAR, 31/01/2024 BIGINT │ x|1
            k,09:00,10:00¶x,1,2    │ │ k VARCHAR, 09:00 BIGINT, 10:00 BIGINT │ x|1|2
            k,true,false¶x,1,2     │ │ k VARCHAR, true BIGINT, false BIGINT │ x|1|2
            k,2024,2023¶x,1,2      │ │ k VARCHAR, 2024 BIGINT, 2023 BIGINT │ x|1|2
            id,2024¶1,5            │ │ id BIGINT, 2024 BIGINT │ 1|5
            id,1,2¶7,5,3           │ │ id BIGINT, 1 BIGINT, 2 BIGINT │ 7|5|3
            ,0,1¶0,5,3             │ │ column0 BIGINT, 0 BIGINT, 1 BIGINT │ 0|5|3
            k,"7"¶x,5              │ │ k VARCHAR, 7 BIGINT │ x|5
            """)
    void valuesMayBeNames(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            path¶a|b¶c|d         │ │ path VARCHAR │ a|b / c|d
            tags¶a¶b;c¶d;e;f¶g;h │ │ tags VARCHAR │ a / b;c / d;e;f / g;h
            code¶a|1¶b|2         │ │ code VARCHAR │ a|1 / b|2
            My tags¶a|b¶c|d      │ delim=, │ My tags VARCHAR │ a|b / c|d
            Our staff¶a|b¶c|d    │ delim=| │ a VARCHAR, b VARCHAR │ c|d
            Staff¶¶a;b¶c;d       │ │ a VARCHAR, b VARCHAR │ c|d
            Sales¶a;b¶c;1        │ │ a VARCHAR, b BIGINT │ c|1
            """)
    void oneColumnOfListsIsNotSplit(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,"x←¶y"←¶2¶3,z             │ │ t0.csv': line 4: expected 2 columns but found 1.*null_padding
            a,b¶1,x¶2,y,z¶3,w               │ │ line 3: expected 2 columns but found 3
            a,b¶1,2,3¶4,5,6                 │ │ line 2: expected 2 columns but found 3
            a,b,c¶1,2¶4,5                   │ │ line 2: expected 3 columns but found 2
            a¶1,5¶2,5                       │ │ line 1: .*title.*delim
            name¶Smith, J¶Doe, K                         │ │ line 1: .*title.*delim
            x,,¶y,3,4¶z,5,6                              │ │ line 1: .*header = true or false
            a,b¶1,2¶# note¶3,4              │ │ line 3: .*comment = '#'
            a,b¶1,2¶2,3¶Total,5¶¶           │ │ line 4: .*totals_row
            a,b,c¶1,x,2¶2,y,3¶,Total,5                   │ │ line 4: .*totals_row
            a,b¶,kg¶x,1¶y,2                 │ │ line 2: .*units_row
            ¶¶                              │ │ the file is empty
            Details,,Values¶id,town,n¶1,x,2 │ │ line 1: .*header or a title above 'id,town,n'.*header = true.*skip
            a,¶x,no¶y,5                     │ │ line 1: .*header or a title
            a,,¶u,v,w¶x,y,z                 │ │ line 1: .*header or a title
            x,¶y,3¶z,4                      │ │ line 1: .*header = true or false
            1,no¶2,5¶3,6                    │ │ line 1: .*header = true or false
            land,2024¶fr,1¶de,2             │ │ line 1: .*header = true or false
            k,1,2,3¶x,5,9,2                 │ │ line 1: .*header = true or false
            My tags¶a|b¶c|d                 │ │ line 1: .*title.*delim
            id,n¶1,10§2,20¶3,30             │ │ t1.csv.*no header.*t0.csv.*columns =
            id,n¶1,10§2,20¶3,30             │ header=true │ t1.csv.*no column in common
            a,b¶u,v§w,x¶y,z                 │ │ t1.csv.*no column in common.*union_by_name
            """)
    void aFaultOrADoubtIsNamed(String text, String options, String message) {
        assertFails(text, options).containsPattern(message);
    }

    @Test
    void aCodeFenceIsNamed() {
        String text = "```csv¶a,b¶1,2¶```¶";
        assertFails(text, null).contains("code fence");
        assertThat(rows(read(text, "comment=`"))).isEqualTo("1|2");
    }

    @Test
    void filesWithNothingInCommonMergeOnRequest() {
        assertThat(rows(read("a¶1§b¶2", "union_by_name=true"))).isEqualTo("1|NULL / NULL|2");
    }

    @Test
    void aColumnWithNoNameMayHaveItsFirstValueLate() {
        Table table = read("a,b,¶" + "1,2,¶".repeat(500) + "3,4,check", null);
        assertThat(rows(table)).startsWith("1|2|NULL").endsWith("3|4|check");
    }
}
