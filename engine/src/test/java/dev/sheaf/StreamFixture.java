package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A stream {@code m} that gets one row a second for each of six series. */
abstract class StreamFixture extends SessionFixture {
    static final String STREAM = "CREATE STREAM m (ts TIMESTAMP, series INT, value DOUBLE)";

    static final String SUMMARIES = """
            CREATE SUMMARY a EVERY INTERVAL '10 seconds' AS SELECT series, count(*) AS n, kll(value) AS sketch FROM m GROUP BY series;
            CREATE SUMMARY b EVERY INTERVAL '60 seconds' AS SELECT series, count(*) AS n, ddsketch(value) AS sketch FROM m GROUP BY series
            """;

    /** The rows of the seconds {@code first} to {@code last} after the start of 1970. */
    static String rows(int first, int last) {
        return "SELECT TIMESTAMP '1970-01-01' + i * INTERVAL '1 second' AS ts, s AS series, 1 + (i * 7919 + s) % 1000 AS value"
                + " FROM generate_series(" + first + ", " + last + ") AS t(i), generate_series(1, 6) AS u(s)";
    }

    void insert(int first, int last) {
        assertThat(session.execute("INSERT INTO m " + rows(first, last)).get(0).updateCount())
                .isEqualTo(6L * (last - first + 1));
    }

    void insertEachSecond(int first, int last) {
        IntStream.rangeClosed(first, last).forEach(second -> insert(second, second));
    }

    List<String> query(String sql) {
        return texts(session.sql(sql).execute());
    }

    long number(String sql) {
        return session.sql(sql).execute().toList().getFirst().getLong(0);
    }

    String workload() {
        return session.execute("EXPLAIN ANALYZE WORKLOAD").get(0).toList().stream()
                .map(row -> row.getString(0))
                .collect(Collectors.joining("\n"));
    }
}
