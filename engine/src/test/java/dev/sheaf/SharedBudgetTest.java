package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators, workers and queries that spill under one limit. */
class SharedBudgetTest extends SpillFixture {
    private static final String GROUPS =
            "SELECT count(*), sum(n * key) FROM (SELECT i * 7919 % 150001 AS key, count(*) AS n FROM range(200000) AS s(i) GROUP BY ALL)";
    private static final String JOIN =
            "SELECT count(*), max(b.text) FROM range(300000) AS a(i) JOIN (SELECT i * 2 AS i, md5(CAST(i AS VARCHAR)) AS text FROM range(60000) AS s(i)) b USING (i)";
    private static final String SORT = "SELECT i FROM range(200000) AS s(i) ORDER BY i * 7919 % 200003 OFFSET 199990";
    private static final String WINDOW =
            "SELECT sum(i * r) FROM (SELECT i, rank() OVER (PARTITION BY i % 2 ORDER BY i * 7919 % 1009) AS r FROM range(150000) AS s(i))";

    @Test
    void queriesThatRunAtOnceAllSucceed() throws InterruptedException, ExecutionException {
        List<String> queries = List.of(GROUPS, JOIN, SORT, WINDOW, GROUPS, JOIN, SORT, WINDOW);
        List<List<String>> expected = queries.stream().map(this::rowsOf).toList();
        session.execute("SET threads = 4; SET memory_limit = '12MB'");
        try (ExecutorService clients = Executors.newFixedThreadPool(queries.size())) {
            List<Future<List<String>>> answers = queries.stream()
                    .map(query -> clients.submit(() -> rowsOf(query)))
                    .toList();
            for (int i = 0; i < queries.size(); i++) {
                assertThat(answers.get(i).get()).as(queries.get(i)).isEqualTo(expected.get(i));
            }
        }
    }

    /** Each table would fit alone, and all are held until the aggregate has its last row. */
    @Test
    void finishedJoinTablesLeaveRoomForWhatFollows() {
        String joins = IntStream.rangeClosed(1, 12)
                .mapToObj(n ->
                        "LEFT JOIN (SELECT i * %1$d AS i, i + %1$d AS v FROM range(12000) AS s(i)) d%1$d ON f.i = d%1$d.i"
                                .formatted(n))
                .collect(Collectors.joining(" "));
        String values = IntStream.rangeClosed(1, 12)
                .mapToObj(n -> "coalesce(d" + n + ".v, 0)")
                .collect(Collectors.joining(" + "));
        assertSpillsToSameRows(
                "HashJoinExec",
                "SELECT f.i % 30011, sum(" + values + ") FROM range(40000) AS f(i) " + joins + " GROUP BY ALL");
    }

    @Test
    void theStepOfARecursionSpills() {
        assertSpillsToSameRows("HashAggregateExec", """
                WITH RECURSIVE r(depth, n) AS (
                  SELECT 0, CAST(0 AS BIGINT)
                  UNION ALL
                  SELECT max(depth) + 1, count(*) FROM (SELECT DISTINCT depth, i * 7919 % (90001 + depth) FROM r, range(100000) AS s(i))
                  HAVING max(depth) < 3)
                SELECT * FROM r""");
    }

    @ParameterizedTest
    @ValueSource(strings = {GROUPS, JOIN, SORT, WINDOW})
    void theDiskLimitFailsTheQueryAlone(String query) {
        List<String> expected = rowsOf(query);
        session.execute("SET memory_limit = '" + TINY + "'; SET max_temp_directory_size = '100KB'");
        assertFails(ErrorKind.RESOURCE, "max_temp_directory_size", () -> rowsOf(query));
        session.execute("RESET max_temp_directory_size");
        assertThat(rowsOf(query)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT i * 7919 FROM $endless",
                "SELECT count(*) FROM $endless JOIN (SELECT -i AS i FROM $endless) b USING (i)",
                "SELECT i FROM $endless ORDER BY -i",
                "SELECT rank() OVER (ORDER BY -i) FROM $endless"
            })
    void aCancelledQueryLeavesNothingOnDisk(String query) {
        session.set("memory_limit", TINY);
        try (Result result = session.sql(query.replace("$endless", "range(1000000000000) AS s(i)"))
                .execute()) {
            while (database.disk().used() == 0) {
                LockSupport.parkNanos(1_000_000);
            }
            result.cancel();
            assertFails(ErrorKind.CANCELLED, "cancelled", result::toList);
        }
    }

    private List<String> rowsOf(String query) {
        return texts(session.sql(query).execute());
    }
}
