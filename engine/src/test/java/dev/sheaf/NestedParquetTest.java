package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nested columns travel from DuckDB's writer through Sheaf's reader and writer to DuckDB's reader. */
class NestedParquetTest extends SessionFixture {
    /** NULLs and empty values at every level, and one list that is longer than a batch. */
    private static final String ROWS = """
            SELECT i AS id,
                   CASE WHEN i % 7 <> 0 THEN [CASE WHEN x % 3 <> 1 THEN x * i END
                       FOR x IN range(CASE WHEN i = 2500 THEN 9000 ELSE i % 4 END)] END AS numbers,
                   CASE WHEN i % 5 <> 0 THEN {'n': nullif(i % 9, 4), 'inner': CASE WHEN i % 3 <> 0 THEN
                       {'at': i, 'text': 't' || i, 'words': ['w' || i % 4, NULL][:i % 3]} END} END AS box,
                   [[], NULL, [{'day': DATE '2024-01-01' + i::INT, 'price': i::DECIMAL(30,2), 'ok': i % 2 = 0}, NULL]][:i % 4] AS deep,
                   CASE i % 3 WHEN 0 THEN MAP {'a': MAP {i: [i / 4]}, 'b': NULL} WHEN 1 THEN MAP {} END AS maps
            FROM range(5000) AS r(i)""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"V1", "V2"})
    void everyValueSurvivesTheRoundTrip(String version) throws SQLException {
        duckDb("COPY (" + ROWS + ") TO " + file("in") + " (PARQUET_VERSION " + version + ", ROW_GROUP_SIZE 4096)");
        session.execute("COPY (FROM " + file("in") + ") TO " + file("out") + " (PAGE_ROWS 70)")
                .close();

        String texts = "SELECT concat_ws('|', id, numbers::TEXT, box::TEXT, deep::TEXT, maps::TEXT) FROM ";
        assertThat(duckDb(texts + file("out") + " ORDER BY id"))
                .hasSize(5000)
                .isEqualTo(duckDb(texts + file("in") + " ORDER BY id"));
        String fields = "SELECT concat_ws('|', box.n, box.inner.text, box.inner.words::TEXT, box.inner IS NULL) FROM ";
        for (String query : List.of(texts, fields)) {
            // The filter makes the readers skip rows, and once more than a batch of them.
            String some = " WHERE id % 11 < 2 AND (id + 0 < 900 OR id + 0 > 3900 OR id % 2500 = 1) ORDER BY id";
            assertThat(sheaf(query + file("out") + some)).isEqualTo(duckDb(query + file("in") + some));
        }
    }

    @Test
    void aFieldIsReadAloneAndPrunedByItsStatistics() {
        session.execute(
                        "COPY (SELECT {'inner': {'id': i, 'text': repeat(md5(i::TEXT), 4)}} AS box FROM range(4000) AS r(i)"
                                + " ORDER BY i) TO " + file("boxes") + " (ROW_GROUP_SIZE 1000)")
                .close();
        String from = " FROM (SELECT box.inner AS part FROM " + file("boxes") + ") AS t";

        assertThat(metric("bytes_read", "SELECT sum(part.id)" + from) * 4)
                .isLessThan(metric("bytes_read", "SELECT max(part)" + from));
        assertThat(metric("row_groups_skipped", "SELECT part.text" + from + " WHERE part.id = 1500"))
                .isEqualTo(3);
    }

    @Test
    void structsOfSeveralFilesMergeByFieldName() {
        session.execute("COPY (SELECT {'a': 1, 'b': [1]} AS s) TO " + file("part1"))
                .close();
        session.execute("COPY (SELECT {'c': 'x', 'B': [2.5]} AS s) TO " + file("part2"))
                .close();

        assertThat(sheaf("SELECT s::TEXT || s.b::TEXT || count(s.a) FROM " + file("part*") + " GROUP BY s ORDER BY 1"))
                .containsExactly("{'a': 1, 'b': [1.0], 'c': NULL}[1.0]1", "{'a': NULL, 'b': [2.5], 'c': x}[2.5]0");
        assertThat(sheaf("SELECT concat(s.a, s.b, s.c) FROM " + file("part*") + " ORDER BY 1"))
                .containsExactly("1[1.0]", "[2.5]x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"always", "off"})
    void fieldsPassJoinsUnionsAndSharedScans(String sharing) throws SQLException {
        duckDb("COPY (FROM (" + ROWS + ") WHERE id < 40) TO " + file("in"));
        session.set("sharing", sharing);
        String query = """
                WITH t AS (FROM FILE), u AS (SELECT box FROM FILE UNION ALL SELECT box FROM t)
                SELECT concat_ws('|', a.id, b.box.inner.at, b.box IS NULL, (SELECT count(*) FROM u WHERE u.box.n = a.box.n), x)
                FROM t AS a LEFT JOIN FILE AS b ON b.box.n = a.id, unnest(a.numbers) AS v(x) ORDER BY 1""".replace("FILE", file("in"));

        assertThat(sheaf(query)).isNotEmpty().isEqualTo(duckDb(query));
    }

    private String file(String name) {
        return "'" + folder + "/" + name + ".parquet'";
    }

    private long metric(String name, String query) {
        Matcher found = Pattern.compile(name + "=(\\d+)").matcher(String.join("\n", sheaf("EXPLAIN ANALYZE " + query)));
        assertThat(found.find()).isTrue();
        return Long.parseLong(found.group(1));
    }

    private List<String> sheaf(String query) {
        try (Results results = session.execute(query)) {
            return results.get(0).toList().stream()
                    .map(row -> String.valueOf(row.get(row.size() - 1)))
                    .toList();
        }
    }

    private static List<String> duckDb(String sql) throws SQLException {
        var rows = new ArrayList<String>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    rows.add(result.getString(1));
                }
            }
        }
        return rows;
    }
}
