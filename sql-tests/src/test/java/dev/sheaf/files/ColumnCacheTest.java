package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnCacheTest extends FilesFixture {
    private static final String ROWS = """
            SELECT i AS id, i % 4 AS part, CASE WHEN i % 11 > 0 THEN 'tag ' || i % 5 END AS tag, 'note ' || i AS note,
                   DATE '2024-01-01' + (i % 300)::INTEGER AS day, i / 8e0 AS amount
            FROM range(30000) r(i)""";

    private static final List<String> QUERIES = List.of(
            "SELECT tag, count(*), sum(amount), max(note), min(day) FROM %s GROUP BY tag ORDER BY tag",
            "SELECT id, part, tag, note FROM %s WHERE id = 20480",
            "SELECT count(*), sum(id) FROM %s WHERE tag = 'tag 25' OR tag LIKE '%%3' AND month(day) = 2",
            "SELECT id, note FROM %s WHERE part = 1 ORDER BY id DESC LIMIT 3",
            "SELECT sum(amount) FROM %s t JOIN (VALUES (7), (29000)) k(id) ON t.id = k.id");

    /** A column of the log, for the last query that read a file. */
    private long logged(String column) {
        return Long.parseLong(rows(
                "SELECT " + column + " FROM query_log() WHERE query NOT LIKE '%query_log%' ORDER BY id DESC LIMIT 1"));
    }

    private List<String> answers(String table) {
        return QUERIES.stream().map(query -> rows(query.formatted(table))).toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "t.parquet | (ROW_GROUP_SIZE 10000)",
                "t | (FORMAT parquet, PARTITION_BY (part))",
                "t.csv |",
                "t.csv.gz |",
                "t.jsonl |"
            })
    void cachedAnswersAreThoseOfTheFile(String name, String options) {
        String table = "'@/" + name + "'";
        run("COPY (" + ROWS + ") TO " + table + " " + (options == null ? "" : options) + "; SET column_cache = off");
        List<String> expected = answers(table);
        assertThat(logged("cache_hits")).isZero();
        run("SET column_cache = '64MB'");
        for (int round = 0; round < 3; round++) {
            assertThat(answers(table)).isEqualTo(expected);
        }
        rows(QUERIES.getFirst().formatted(table));
        assertThat(logged("cache_hits")).isPositive();
        assertThat(logged("bytes_read")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.parquet", "t.csv", "t.jsonl"})
    void aRewrittenFileGivesNoStaleRow(String name) {
        for (int base : new int[] {1, 2}) {
            run("COPY (SELECT " + base + " AS k FROM range(5000)) TO '@/" + name + "'");
            for (int round = 0; round < 3; round++) {
                assertThat(rows("SELECT sum(k) FROM '@/" + name + "'")).isEqualTo(String.valueOf(5000 * base));
            }
            assertThat(logged("cache_hits")).isOne();
        }
    }

    @Test
    void optionsThatChangeTheValuesDoNotShareChunks() {
        write("t.csv", "k,v\n1,a\n2,b\n");
        for (int round = 0; round < 3; round++) {
            assertThat(rows("SELECT v FROM '@/t.csv'")).isEqualTo("a / b");
            assertThat(rows("SELECT v FROM read_csv('@/t.csv', nullstr = 'a')")).isEqualTo("NULL / b");
        }
    }

    @Test
    void aValueThatDoesNotConvertFailsOnlyTheQueriesThatWantIt() {
        write("t.csv", "k,v\n1,10\n2,oops\n3,30\n");
        String table = "read_csv('@/t.csv', columns = {k: 'INTEGER', v: 'INTEGER'}, header = true)";
        for (int round = 0; round < 3; round++) {
            assertThat(rows("SELECT sum(v) FROM " + table + " WHERE k <> 2")).isEqualTo("40");
        }
        assertThatThrownBy(() -> rows("SELECT sum(v) FROM " + table)).hasMessageContaining("oops");
    }

    @Test
    void aCachedFileIsStillSubjectToAllowedPaths() {
        write("open/other.csv", "k\n1\n");
        run("COPY (" + ROWS + ") TO '@/t.parquet'; CREATE VIEW v AS FROM '@/t.parquet'");
        run("SELECT sum(id) FROM v; SET threads = 1; SELECT sum(id) FROM v; SET allowed_paths = '@/open'");
        assertThatThrownBy(() -> rows("SELECT sum(id) FROM v")).hasMessageContaining("allowed_paths");
    }

    @Test
    void aTableInMemoryPrunesAndAnswersExtremesFromItsZoneMaps() {
        run(
                "CREATE TABLE t AS SELECT i AS id, 'note ' || i AS note FROM range(100000) r(i); DELETE FROM t WHERE id = 0");
        assertThat(session.sql("SELECT note FROM t WHERE id = 50000").explainAnalyze())
                .contains("row_groups_skipped=3", "rows_scanned=2048");
        assertThat(session.sql("SELECT min(id), max(note), count(note) FROM t").explain())
                .doesNotContain("MemoryScanExec");
        assertThat(rows("SELECT min(id), max(note), count(note) FROM t")).isEqualTo("1|note 99999|99999");
    }

    @Test
    void anOpenResultOutlivesItsTable() {
        run("CREATE TABLE t AS FROM range(1000000) r(i)");
        try (Result result = session.sql("SELECT i FROM t").execute()) {
            run("UPDATE t SET i = 0 WHERE i > 900000; DROP TABLE t");
            long sum = result.toList().stream().mapToLong(row -> row.getLong(0)).sum();
            assertThat(sum).isEqualTo(999_999L * 500_000);
        }
    }
}
