package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files, in which {@code ¶} stands for a line feed, {@code ←} for a carriage return and {@code →} for a tab. */
class CsvDetectionTest extends FilesFixture {
    private String read(String text, @Nullable String options) {
        write("t.csv", text.replace('¶', '\n').replace('←', '\r').replace('→', '\t'));
        return "FROM read_csv('@/t.csv'" + (options == null ? "" : ", " + options) + ")";
    }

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
                "Details,,Values¶id,town,amount¶1,Lyon,2.5¶2,São Paulo,1000.25¶",
                "# From: a, b, c, d¶id;town;amount¶1;Lyon;2,5¶2;São Paulo;1000,25¶",
                "¶id,town,amount¶¶1,Lyon,2.5¶  ¶2,São Paulo,1000.25¶,,¶,,¶¶",
                "id,town,amount,¶1,Lyon,2.5,¶2,São Paulo,1000.25,¶",
                "id,town,amount¶1,Lyon,2.5,¶2,São Paulo,1000.25,¶"
            })
    void oneTableHasManySpellings(String text) {
        String query = read(text, null);
        assertThat(columns(query)).isEqualTo("id BIGINT, town VARCHAR, amount DOUBLE");
        assertThat(rows(query)).isEqualTo("1|Lyon|2.5 / 2|São Paulo|1000.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            1 -2 9223372036854775807                  │ BIGINT        │ 1 / -2 / 9223372036854775807
            -9223372036854775808 0                    │ BIGINT        │ -9223372036854775808 / 0
            1 9223372036854775808                     │ DECIMAL(38,0) │ 1 / 9223372036854775808
            0.5 12345678901234567.89                  │ DECIMAL(38,2) │ 0.50 / 12345678901234567.89
            0.30000000000000004 -.5 1e3               │ DOUBLE        │ 0.30000000000000004 / -0.5 / 1000.0
            1.5 NaN -inf                              │ DOUBLE        │ 1.5 / nan / -inf
            Nan Inf                                   │ VARCHAR       │ Nan / Inf
            12 007                                    │ VARCHAR       │ 12 / 007
            +4917012 +3361234                         │ VARCHAR       │ +4917012 / +3361234
            1 n/a                                     │ VARCHAR       │ 1 / n/a
            1.5 2,5                                   │ VARCHAR       │ 1.5 / 2,5
            1,234 2,5                                 │ DOUBLE        │ 1.234 / 2.5
            1,234 2.5                                 │ DOUBLE        │ 1234.0 / 2.5
            1.234 1.000.000                           │ BIGINT        │ 1234 / 1000000
            1.234 7                                   │ DOUBLE        │ 1.234 / 7.0
            true FALSE                                │ BOOLEAN       │ true / false
            2025-04-03 2025/4/13                      │ DATE          │ 2025-04-03 / 2025-04-13
            03/04/2025 13/04/2025                     │ DATE          │ 2025-04-03 / 2025-04-13
            3/4/2025 4/13/2025                        │ DATE          │ 2025-03-04 / 2025-04-13
            03.04.2025 05.06.2025                     │ DATE          │ 2025-04-03 / 2025-06-05
            03-APR-2025 April_3,_2025 3_Apr_2025      │ DATE          │ 2025-04-03 / 2025-04-03 / 2025-04-03
            13/04/2025 04/13/2025                     │ VARCHAR       │ 13/04/2025 / 04/13/2025
            2025-02-28 2025-02-30                     │ VARCHAR       │ 2025-02-28 / 2025-02-30
            2025-04-03 4/13/2025_12:05_AM             │ TIMESTAMP     │ 2025-04-03 00:00:00 / 2025-04-13 00:05:00
            2025-04-03T01:00:00.000000001             │ TIMESTAMP_NS  │ 2025-04-03 01:00:00.000000001
            2025-04-03T01:00:00.5+05:30               │ TIMESTAMPTZ   │ 2025-04-02 19:30:00.5+00
            09:30 2:05:07_PM                          │ TIME          │ 09:30:00 / 14:05:07
            """)
    void aColumnGetsTheNarrowestTypeThatLosesNothing(String values, String type, String expected) {
        String lines = "0|" + values.replace(" ", "¶0|").replace('_', ' ');
        String query = "SELECT v " + read("k|v¶" + lines, null);
        assertThat(columns(query)).isEqualTo("v " + type);
        assertThat(rows(query)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            1,a¶2,b                      │ │ column0 BIGINT, column1 VARCHAR │ 1|a / 2|b
            1,5;2,5¶3,5;4,5              │ │ column0 DOUBLE, column1 DOUBLE │ 1.5|2.5 / 3.5|4.5
            1,n/a¶2,3                    │ │ column0 BIGINT, column1 VARCHAR │ 1|n/a / 2|3
            x,¶y,3¶z,4                   │ │ column0 VARCHAR, column1 BIGINT │ x|NULL / y|3 / z|4
            a,b¶x,y                      │ │ a VARCHAR, b VARCHAR │ x|y
            Title¶a,b¶x,y                │ │ a VARCHAR, b VARCHAR │ x|y
            a,b¶x,¶y,3                   │ │ a VARCHAR, b BIGINT │ x|NULL / y|3
            a,b¶1,x¶y,z¶w,v              │ │ a VARCHAR, b VARCHAR │ 1|x / y|z / w|v
            a,b¶x,y¶z,w¶u,v¶t,1          │ │ a VARCHAR, b VARCHAR │ x|y / z|w / u|v / t|1
            a,A,,a¶1,2,3,4               │ │ a BIGINT, A_1 BIGINT, column2 BIGINT, a_2 BIGINT │ 1|2|3|4
            ,v¶0,5¶1,6                   │ │ column0 BIGINT, v BIGINT │ 0|5 / 1|6
            land,2023,2024¶fr,1,2        │ │ land VARCHAR, 2023 BIGINT, 2024 BIGINT │ fr|1|2
            a¶1¶¶3                       │ │ a BIGINT │ 1 / NULL / 3
            a,b¶1,"2,5"¶2,"3,4"          │ │ a BIGINT, b VARCHAR │ 1|2,5 / 2|3,4
            a,b¶1,12" pipe¶2,"x""y"      │ │ a BIGINT, b VARCHAR │ 1|12" pipe / 2|x"y
            a,b¶1,"x\\"y"¶2,z            │ │ a BIGINT, b VARCHAR │ 1|x"y / 2|z
            a,b¶1,"c:\\"¶2,z             │ │ a BIGINT, b VARCHAR │ 1|c:\\ / 2|z
            a→b¶1→"Big" Jim¶2→z          │ │ a BIGINT, b VARCHAR │ 1|"Big" Jim / 2|z
            a,b¶"2,500","1,234.5"        │ │ a BIGINT, b DOUBLE │ 2500|1234.5
            a,b¶"2,500",4.5              │ │ a VARCHAR, b DOUBLE │ 2,500|4.5
            a,b¶,kg¶x,1¶y,2              │ units_row = 'drop' │ a VARCHAR, b BIGINT │ x|1 / y|2
            a,,¶x,1,2                    │ header = true │ a VARCHAR, column1 BIGINT, column2 BIGINT │ x|1|2
            a;b¶1.234;2,5                │ │ a BIGINT, b DOUBLE │ 1234|2.5
            a,b¶03/04/2025,13/04/2025    │ │ a DATE, b DATE │ 2025-04-03|2025-04-13
            a¶03/04/2025                 │ dateformat = '%m/%d/%Y' │ a DATE │ 2025-03-04
            a¶250403                     │ dateformat = '%y%m%d' │ a DATE │ 2025-04-03
            a¶03/04/25 10h               │ timestampformat = '%d/%m/%y %Hh' │ a TIMESTAMP │ 2025-04-03 10:00:00
            a;b¶1,234;x                  │ decimal_separator = ',' │ a DOUBLE, b VARCHAR │ 1.234|x
            a,b¶"1,234",x                │ thousands = ',' │ a BIGINT, b VARCHAR │ 1234|x
            a,b¶1,x                      │ header = false │ column0 VARCHAR, column1 VARCHAR │ a|b / 1|x
            1,2¶3,4                      │ header = true │ 1 BIGINT, 2 BIGINT │ 3|4
            9,9¶"¶a,b¶1,2                │ skip = 2 │ a BIGINT, b BIGINT │ 1|2
            a::b¶1::x:y                  │ delim = '::' │ a BIGINT, b VARCHAR │ 1|x:y
            a,b¶1,"x                     │ quote = '' │ a BIGINT, b VARCHAR │ 1|"x
            a,b¶#,"¶1,NA¶2,3             │ comment = '#', nullstr = ['NA', ''] │ a BIGINT, b BIGINT │ 1|NULL / 2|3
            a,b¶1,""¶2,                  │ allow_quoted_nulls = false │ a BIGINT, b VARCHAR │ 1| / 2|NULL
            a,b¶1¶2,3                    │ null_padding = true │ a BIGINT, b BIGINT │ 1|NULL / 2|3
            a,b¶,¶2,3                    │ skip_blank_rows = false │ a BIGINT, b BIGINT │ NULL|NULL / 2|3
            a,b¶1¶x,¶2,3                 │ ignore_errors = true, types = ['INT'] │ a INTEGER, b BIGINT │ 2|3
            a,b¶1,2                      │ all_varchar = true, names = ['x'] │ x VARCHAR, b VARCHAR │ 1|2
            a;b¶007;2,5                  │ types = {'a': 'INT', 'b': 'DECIMAL(4,2)'} │ a INTEGER, b DECIMAL(4,2) │ 7|2.50
            x,y¶z,w                      │ columns = {'a': 'TEXT', 'b': 'TEXT'} │ a VARCHAR, b VARCHAR │ x|y / z|w
            a,b¶1,"[2, 3]"               │ types = {'b': 'INT[]'} │ a BIGINT, b INTEGER[] │ 1|[2, 3]
            a;b¶1;2                      │ auto_detect = false │ column0 VARCHAR │ a;b / 1;2
            a,b¶1,2¶2,3¶Total,5          │ totals_row = 'drop' │ a BIGINT, b BIGINT │ 1|2 / 2|3
            """)
    void shapesAndOptions(String text, @Nullable String options, String columns, String expected) {
        String query = read(text, options);
        assertThat(columns(query)).isEqualTo(columns);
        assertThat(rows(query)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a¶01/01/2025¶03/04/2025      │ │ line 3: '03/04/2025' in the column "a" is ambiguous.*dateformat
            a;b¶x;1,234                  │ │ line 2: '1,234' .* ambiguous.*decimal_separator
            a;b¶x;1.234                  │ │ line 2: '1.234' .* ambiguous.*decimal_separator
            a,b¶1,"x←¶y"←¶2¶3,z          │ │ t.csv': line 4: expected 2 columns but found 1.*null_padding
            a,b¶1,x¶2,y,z¶3,w            │ │ line 3: expected 2 columns but found 3
            a,b¶1,2,3¶4,5,6              │ │ line 2: expected 2 columns but found 3
            a,b,c¶1,2¶4,5                │ │ line 2: expected 3 columns but found 2
            a¶1,5¶2,5                    │ │ line 2: expected 1 column but found 2
            a,b¶1,x¶2,"y¶3,z             │ │ line 3: a quote is never closed
            a,b¶1,x¶2,"y"z               │ │ line 3: a quoted field goes on
            a,b¶1,2¶# note¶3,4           │ │ line 3: .*comment = '#'
            a,b¶1,2¶2,3¶Total,5¶¶        │ │ line 4: .*totals_row
            a,b¶,kg¶x,1¶y,2              │ │ line 2: .*units_row
            ¶¶                           │ │ the file is empty
            a,b¶1,2¶1.5,3                │ types = {'a': 'INT'} │ line 3: cannot convert '1.5' in the column "a" to INTEGER
            a,b¶1,2¶300,3                │ types = {'a': 'TINYINT'} │ line 3: cannot convert '300'
            a¶04/13/2025                 │ dateformat = '%d/%m/%Y' │ line 2: cannot convert '04/13/2025'
            a,b¶1,abcdefghijkl           │ max_line_size = 10 │ line 2: .*limit of 10 bytes
            a,b¶1,2                      │ types = {'c': 'INT'} │ names the column c
            a,b¶1,2                      │ colour = 'red' │ Unknown CSV option colour
            a,b¶1,2                      │ sep = ',', delim = ';' │ mean the same
            a,b¶1,2                      │ encoding = 'klingon' │ must name an encoding
            """)
    void aFaultOrADoubtIsNamed(String text, @Nullable String options, String message) {
        assertFails(read(text, options)).message().containsPattern(message);
    }

    @Test
    void anAmbiguousColumnDoesNotKeepTheOthersFromBeingRead() {
        assertThat(rows("SELECT b " + read("a,b¶03/04/2025,7", null))).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkGivesTheEncoding(String encoding) {
        write("t.csv", "\uFEFFannée;prix\nZürich;5 €\n".getBytes(Charset.forName(encoding)));
        assertThat(rows("SELECT \"année\", prix FROM '@/t.csv'")).isEqualTo("Zürich|5 €");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, Zürich",
        "windows-1250, Přerov",
        "windows-1254, Iğdır",
        "windows-1251, Москва",
        "macroman, Chloë",
        "utf-16le, Lyon",
        "utf-16be, Lyon"
    })
    void anyOtherEncodingMustBeGiven(String encoding, String town) {
        write("t.csv", ("id,town\n1," + town + "\n").getBytes(Charset.forName(encoding)));
        assertFails("FROM '@/t.csv'").hasMessageContaining("encoding =");
        assertThat(rows("FROM read_csv('@/t.csv', encoding = '" + encoding + "')"))
                .isEqualTo("1|" + town);
    }

    @Test
    void aWorkbookUnderACsvNameIsCalledOne() {
        write("t.csv", new byte[] {'P', 'K', 3, 4, 20, 0});
        assertFails("FROM '@/t.csv'").hasMessageContaining("Excel workbook");
    }
}
