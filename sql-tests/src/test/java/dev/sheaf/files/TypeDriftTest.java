package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns whose types change from file to file. */
class TypeDriftTest extends FilesFixture {
    /** Writes a file for each value, and returns the call that unifies them. */
    private String drift(String format, String... values) {
        for (int id = 0; id < values.length; id++) {
            run("COPY (SELECT %d AS id, %s AS x) TO '@/%1$d.%s'".formatted(id, values[id], format));
        }
        return "read_" + format + "('@/*." + format + "', union_by_name = true)";
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void aClashStopsOnlyTheQueriesThatReadIt(String format) {
        String unified = drift(format, "100", "'GB80X'");
        String table = "'@/*." + format + "'";
        assertThat(rows("SELECT sum(id) FROM " + table)).isEqualTo("1");
        for (String query : new String[] {"FROM %s", "SELECT count(x) FROM %s", "SELECT id FROM %s WHERE x = 'a'"}) {
            assertFails(query.formatted(table))
                    .hasMessageContainingAll("'x'", "0." + format, "INTEGER", "1." + format, "union_by_name = true");
        }
        assertThat(rows("SELECT x FROM " + unified)).isEqualTo("100 / GB80X");
        assertFails("SELECT a.x, b.x FROM " + unified + " a, " + table + " b").hasMessageContaining("union_by_name");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            NULL::DOUBLE; 'late'; x VARCHAR; NULL / late
            DATE '2024-01-02'; 7; x VARCHAR; 2024-01-02 / 7
            true; 2.5::DOUBLE; x DOUBLE; 1.0 / 2.5
            'é'; 'a'::BLOB; x BLOB; \\xC3\\xA9 / a
            [1]; 'none'; x VARCHAR; [1] / none
            [1]; ['a']; x VARCHAR[]; [1] / [a]
            {'a': 1}; {'b': 2}; x STRUCT(a INTEGER, b INTEGER); {'a': 1, 'b': NULL} / {'a': NULL, 'b': 2}
            MAP {'k': {'p': 1}}; MAP {'k': {'p': 'q'}}; x MAP(VARCHAR, STRUCT(p VARCHAR)); {k={'p': 1}} / {k={'p': q}}
            """)
    void unionByNameFindsATypeThatHoldsBoth(String first, String second, String column, String values) {
        for (String format : new String[] {"parquet", "arrow"}) {
            String unified = drift(format, first, second);
            assertThat(columns("SELECT x FROM " + unified)).isEqualTo(column);
            assertThat(rows("SELECT x::TEXT FROM " + unified)).isEqualTo(values);
        }
    }

    @Test
    void theBoundsOfNumbersSayNothingOfTheirText() {
        String unified = drift("parquet", "unnest([9, 10, 100])", "'5'");
        assertThat(rows("SELECT min(x), max(x), count(x) FROM " + unified)).isEqualTo("10|9|4");
        assertThat(rows("SELECT x FROM " + unified + " WHERE x < '2'")).isEqualTo("10 / 100");
    }

    @Test
    void theOtherFieldsOfAStructCanBeRead() {
        drift("parquet", "{'a': 1, 'b': 1}", "{'a': 2, 'b': 'two'}");
        assertThat(rows("SELECT sum(x.a) FROM '@/*.parquet'")).isEqualTo("3");
        assertFails("SELECT x.b FROM '@/*.parquet'").hasMessageContaining("union_by_name");
        assertFails("SELECT x FROM '@/*.parquet'").hasMessageContaining("union_by_name");
    }
}
