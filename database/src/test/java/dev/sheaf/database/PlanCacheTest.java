package dev.sheaf.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.admission.PreparedPlan;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.storage.AllowedPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCacheTest {
    private static final PlannerOptions OPTIONS =
            new PlannerOptions(true, true, true, true, PlannerOptions.Sharing.AUTO, Set.of(), false);

    private final ClientContext session = new ClientContext();
    private final PlanCache cache = new PlanCache();

    @TempDir
    private Path folder;

    @BeforeEach
    void writeTable() {
        write(10);
        run("CREATE VIEW t AS FROM '" + folder.resolve("t.parquet") + "'; CREATE TABLE held AS FROM t");
    }

    @AfterEach
    void close() {
        session.close();
    }

    private void write(int rows) {
        run("COPY (SELECT i AS a, i % 3 AS b FROM range(" + rows + ") r(i)) TO '" + folder.resolve("t.parquet") + "'");
    }

    private void run(String script) {
        session.execute(script, new Cancellation()).forEach(Outcome::close);
    }

    private PreparedPlan plan(String sql) {
        return cache.plan(session.bind(Query.parse(sql)::bind), OPTIONS, () -> AllowedPaths.ANYWHERE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT b, sum(a) FROM t WHERE a > 2 GROUP BY b ORDER BY 2 LIMIT 3",
                "SELECT a FROM t WHERE EXISTS (FROM t u WHERE u.b = t.a) EXCEPT SELECT b FROM t",
                "WITH c AS (SELECT a, rank() OVER (ORDER BY b) AS r FROM t) FROM c JOIN c d USING (r)"
            })
    void aRepeatedQueryIsPlannedOnce(String sql) {
        assertThat(plan(sql)).isSameAs(plan(sql));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT a FROM t WHERE a > 2|SELECT a FROM t WHERE a > 3",
                "SELECT a AS x FROM t|SELECT b AS x FROM t",
                "SELECT a * 1.0 AS x FROM t|SELECT a * 1.00 AS x FROM t",
                "SELECT sum(a) AS x FROM t|SELECT sum(DISTINCT a) AS x FROM t",
                "FROM t ORDER BY a|FROM t ORDER BY a NULLS FIRST",
                "FROM t WHERE EXISTS (FROM t u WHERE u.b = t.a)|FROM t WHERE EXISTS (FROM t u WHERE u.b = u.a)"
            })
    void queriesThatDifferHavePlansOfTheirOwn(String one, String other) {
        assertThat(plan(one)).isNotSameAs(plan(other));
    }

    @Test
    void aRepeatedBatchIsPlannedOnceIfAllItsQueriesAreKept() {
        List<PreparedPlan> kept = List.of(plan("SELECT sum(a) FROM t"), plan("SELECT sum(b) FROM t"));
        assertThat(cache.together(kept)).isSameAs(cache.together(List.copyOf(kept)));
        List<PreparedPlan> mixed = List.of(kept.getFirst(), plan("FROM held"));
        assertThat(cache.together(mixed)).isNotSameAs(cache.together(mixed));
    }

    @Test
    void aNewVersionOfAFileIsPlannedAnew() {
        PreparedPlan before = plan("SELECT max(a) FROM t");
        write(20);
        assertThat(plan("SELECT max(a) FROM t")).isNotSameAs(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT random() FROM t", "FROM held", "FROM t WHERE a IN (SELECT b FROM held)"})
    void aPlanThatDrawsAtRandomOrHoldsRowsIsNotKept(String sql) {
        assertThat(plan(sql)).isNotSameAs(plan(sql));
    }

    @Test
    void thePlanOfASessionThatHasSinceBeenConfinedServesNoOther() {
        var rights = new AtomicReference<>(AllowedPaths.ANYWHERE);
        PreparedPlan first = cache.plan(session.bind(Query.parse("FROM t")::bind), OPTIONS, rights::get);
        assertThat(plan("FROM t")).isSameAs(first);
        rights.set(AllowedPaths.of(List.of(folder.resolve("t.parquet").toString())));
        assertThat(plan("FROM t")).isNotSameAs(first);
    }
}
