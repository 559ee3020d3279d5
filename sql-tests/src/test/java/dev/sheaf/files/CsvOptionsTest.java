package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options of {@code read_csv}, on small files in which {@code ¶} stands for a line feed. */
class CsvOptionsTest extends FilesFixture {
    private String read(String text, String options) {
        write("t.csv", text.replace('¶', '\n'));
        return "FROM read_csv('@/t.csv', " + options + ")";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶,kg¶x,1¶y,2     │ units_row = 'drop' │ a VARCHAR, b BIGINT │ x|1 / y|2
            a,,¶x,1,2           │ header = true │ a VARCHAR, column1 BIGINT, column2 BIGINT │ x|1|2
            a¶03/04/2025        │ dateformat = '%m/%d/%Y' │ a DATE │ 2025-03-04
            a¶250403            │ dateformat = '%y%m%d' │ a DATE │ 2025-04-03
            a¶03/04/25 10h      │ timestampformat = '%d/%m/%y %Hh' │ a TIMESTAMP │ 2025-04-03 10:00:00
            a;b¶1,234;x         │ decimal_separator = ',' │ a DOUBLE, b VARCHAR │ 1.234|x
            a,b¶"1,234",x       │ thousands = ',' │ a BIGINT, b VARCHAR │ 1234|x
            a,b¶1,x             │ header = false │ column0 VARCHAR, column1 VARCHAR │ a|b / 1|x
            1,2¶3,4             │ header = true │ 1 BIGINT, 2 BIGINT │ 3|4
            9,9¶"¶a,b¶1,2       │ skip = 2 │ a BIGINT, b BIGINT │ 1|2
            a::b¶1::x:y         │ delim = '::' │ a BIGINT, b VARCHAR │ 1|x:y
            a,b¶1,"x            │ quote = '' │ a BIGINT, b VARCHAR │ 1|"x
            a,b¶#,"¶1,NA¶2,3    │ comment = '#', nullstr = ['NA', ''] │ a BIGINT, b BIGINT │ 1|NULL / 2|3
            a,b¶1,""¶2,         │ allow_quoted_nulls = false │ a BIGINT, b VARCHAR │ 1| / 2|NULL
            a,b¶1¶2,3           │ null_padding = true │ a BIGINT, b BIGINT │ 1|NULL / 2|3
            a,b¶,¶2,3           │ skip_blank_rows = false │ a BIGINT, b BIGINT │ NULL|NULL / 2|3
            a,b¶1¶x,¶2,3        │ ignore_errors = true, types = ['INT'] │ a INTEGER, b BIGINT │ 2|3
            a,b¶1,2             │ all_varchar = true, names = ['x'] │ x VARCHAR, b VARCHAR │ 1|2
            a;b¶007;2,5         │ types = {'a': 'INT', 'b': 'DECIMAL(4,2)'} │ a INTEGER, b DECIMAL(4,2) │ 7|2.50
            x,y¶z,w             │ columns = {'a': 'TEXT', 'b': 'TEXT'} │ a VARCHAR, b VARCHAR │ x|y / z|w
            a,b¶1,"[2, 3]"      │ types = {'b': 'INT[]'} │ a BIGINT, b INTEGER[] │ 1|[2, 3]
            a;b¶1;2             │ auto_detect = false │ column0 VARCHAR │ a;b / 1;2
            a,b¶1,2¶2,3¶Total,5 │ totals_row = 'drop' │ a BIGINT, b BIGINT │ 1|2 / 2|3
            """)
    void anOptionReplacesDetection(String text, String options, String columns, String expected) {
        String query = read(text, options);
        assertThat(columns(query)).isEqualTo(columns);
        assertThat(rows(query)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,2¶1.5,3      │ types = {'a': 'INT'} │ line 3: cannot convert '1.5' in the column "a" to INTEGER
            a,b¶1,2¶300,3      │ types = {'a': 'TINYINT'} │ line 3: cannot convert '300'
            a¶04/13/2025       │ dateformat = '%d/%m/%Y' │ line 2: cannot convert '04/13/2025'
            a,b¶1,abcdefghijkl │ max_line_size = 10 │ line 2: .*limit of 10 bytes
            a,b¶1,2            │ types = {'c': 'INT'} │ names the column c
            a,b¶1,2            │ colour = 'red' │ Unknown CSV option colour
            a,b¶1,2            │ sep = ',', delim = ';' │ mean the same
            a,b¶1,2            │ encoding = 'klingon' │ must name an encoding
            """)
    void aFaultIsNamed(String text, String options, String message) {
        assertFails(read(text, options)).message().containsPattern(message);
    }

    @Test
    void anAmbiguousColumnDoesNotKeepTheOthersFromBeingRead() {
        assertThat(rows("SELECT b " + read("a,b¶03/04/2025,7", "header = true")))
                .isEqualTo("7");
    }

    @Test
    void declaredColumnsJoinPartsOfWhichOnlyTheFirstHasAHeader() {
        write("1.csv", "name,town\nAnn,Lyon\n");
        write("2.csv", "Bo,Nice\n");
        assertThat(rows("FROM read_csv('@/?.csv', columns = {'name': 'TEXT', 'town': 'TEXT'})"))
                .isEqualTo("Ann|Lyon / Bo|Nice");
    }
}
