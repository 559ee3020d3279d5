package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that needs a few values of state, or a few rows at a time, runs in little memory however large its input. */
class SmallStateTest extends SpillFixture {
    /** A full batch of either view has 20 MB of text. */
    @BeforeEach
    void limitMemory() {
        session.execute("""
                SET threads = 2; SET memory_limit = '12MB';
                CREATE VIEW documents AS SELECT i, repeat('x', 9996) || (1000 + i) AS s FROM range(2100) r(i);
                CREATE VIEW repeats AS SELECT a.i, s FROM range(2100) a(i) JOIN (FROM documents WHERE i < 10) b ON a.i % 10 = b.i
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            first(i ORDER BY i DESC)           | 999999
            last(i ORDER BY i % 10, i DESC)    | 9
            any_value(nullif(i, 0) ORDER BY i) | 1
            arg_max(i, i % 10 ORDER BY i DESC) | 999999
            sum(i ORDER BY i)                  | 499999500000
            bit_or(i ORDER BY i)               | 1048575
            """)
    void orderedAggregates(String call, String expected) {
        assertGives("SELECT " + call + " FROM range(1000000) r(i)", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count(DISTINCT i % 10) OVER ()                             | 6000000
            count(DISTINCT i % 10) OVER (ORDER BY i)                   | 5999955
            sum(DISTINCT i % 10) FILTER (WHERE i > 599997) OVER ()     | 10200000
            approx_count_distinct(i % 10) OVER (ORDER BY i / 100000)   | 6000000
            """)
    void windowsOfFewValues(String call, String expected) {
        assertGives("SELECT sum(n) FROM (SELECT " + call + " AS n FROM range(600000) r(i))", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT s FROM documents                                                               | 21000000
            SELECT s FROM documents WHERE upper(s) LIKE '%7'                                      | 2100000
            SELECT repeat('x', CASE WHEN i > 3000 THEN 10000 ELSE 1 END) FROM range(6001) r(i)    | 30003001
            SELECT upper(s) FROM repeats                                                          | 21000000
            SELECT s FROM repeats ORDER BY i DESC OFFSET 1                                        | 20990000
            SELECT DISTINCT s FROM documents                                                      | 21000000
            SELECT max(s) FROM documents GROUP BY i                                               | 21000000
            SELECT a.s FROM documents a JOIN documents b USING (s)                                | 21000000
            SELECT unnest([s, s]) FROM documents                                                  | 42000000
            SELECT lag(s) OVER (ORDER BY i) FROM documents                                        | 20990000
            SELECT max(s) OVER (ORDER BY i ROWS 2 PRECEDING) FROM documents                       | 21000000
            SELECT first_value(if(i = 0, s, '')) OVER (ORDER BY i) FROM documents                 | 21000000
            SELECT string_agg('0123456789', '') OVER (ORDER BY i) FROM range(2100) r(i)           | 22060500
            """)
    void longStrings(String query, String expectedLength) {
        assertGives("SELECT sum(length(text)) FROM (" + query + ") t(text)", expectedLength);
    }

    @Test
    void longStringsInParquet(@TempDir Path folder) {
        String file = "'" + folder.resolve("documents.parquet") + "'";
        session.execute("SET memory_limit = '200MB'; COPY documents TO " + file + "; SET memory_limit = '12MB'");
        assertGives("SELECT sum(length(s)) FROM " + file, "21000000");
    }

    @Test
    void aTableOfLongStringsTakesAboutItsSize() {
        session.execute("CREATE TABLE t AS FROM documents WHERE i < 900");
        assertGives("SELECT sum(length(s)) FROM t", "9000000");
        session.execute("DROP TABLE t");
    }

    @Test
    void aChainOfSteps() {
        String steps = IntStream.rangeClosed(1, 120)
                .mapToObj(n -> "c%d AS (SELECT id + %d AS id FROM c%d WHERE id > -%d)".formatted(n, n, n - 1, n))
                .collect(Collectors.joining(", "));
        session.set("memory_limit", "40MB");
        assertGives("WITH c0(id) AS (FROM range(100)), " + steps + " SELECT sum(id) FROM c120", "730950");
    }

    private void assertGives(String query, String expected) {
        assertThat(texts(session.sql(query).execute())).containsExactly("(" + expected + ")");
    }
}
