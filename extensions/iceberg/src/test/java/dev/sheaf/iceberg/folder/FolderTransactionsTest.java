package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Session;
import dev.sheaf.error.SheafException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FolderTransactionsTest extends FolderFixture {
    private Session rival;

    @BeforeEach
    void createTable() {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t SELECT i, 0 FROM range(4) r(i)");
        rival = connect(folder);
    }

    /** Commits {@code theirs} between {@code ours} and its commit. */
    private void overtake(String ours, String theirs) {
        run("BEGIN; " + ours);
        run(rival, theirs);
        run("COMMIT");
    }

    private void assertLoses(String ours, String theirs, String sqlState) {
        assertThatThrownBy(() -> overtake(ours, theirs))
                .isInstanceOfSatisfying(
                        SheafException.class,
                        e -> assertThat(e.sqlState()).as(e.getMessage()).isEqualTo(sqlState));
    }

    @Test
    void aTransactionSeesOneMomentAndShowsAllItsTablesAtOnce() {
        String both = "SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u)";
        run("CREATE TABLE u (i INTEGER); BEGIN; DELETE FROM t WHERE id = 0; INSERT INTO u VALUES (1)");
        run(rival, "BEGIN");
        assertThat(rows(rival, both)).isEqualTo("4|0");
        assertThat(rows(both)).isEqualTo("3|1");
        run("COMMIT");
        assertThat(rows(rival, both)).isEqualTo("4|0");
        run(rival, "COMMIT");
        assertThat(rows(rival, both)).isEqualTo("3|1");
    }

    @Test
    void changesToDifferentRowsOfOneFileAreMerged() {
        overtake(
                "UPDATE t SET n = 1 WHERE id = 0; INSERT INTO t VALUES (7, 7), (8, 8); DELETE FROM t WHERE id = 8",
                "DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (9, 9)");
        assertThat(rows(rival, "FROM t ORDER BY id")).isEqualTo("0|1 / 2|0 / 3|0 / 7|7 / 9|9");
        // Together they empty the first file.
        overtake("DELETE FROM t WHERE id = 2", "DELETE FROM t WHERE id = 3");
        overtake("TRUNCATE t", "INSERT INTO t VALUES (5, 5)");
        reopen();
        assertThat(rows("FROM t")).isEqualTo("5|5");
    }

    @Test
    void aTrueConflictRollsBackEveryTable() {
        run("CREATE TABLE log (i INTEGER)");
        String log = "INSERT INTO log VALUES (1); ";
        assertLoses(log + "UPDATE t SET n = 1 WHERE id = 0", "UPDATE t SET n = 2 WHERE id = 0", "40001");
        assertLoses(log + "DELETE FROM t WHERE id = 0", "DELETE FROM t WHERE id = 0", "40001");
        assertLoses(log + "TRUNCATE t", "DELETE FROM t WHERE id = 1", "40001");
        assertLoses(log + "INSERT INTO t VALUES (5, 1)", "INSERT INTO t VALUES (5, 2)", "23505");
        assertLoses(log + "INSERT INTO t VALUES (6, NULL)", "ALTER TABLE t ALTER COLUMN n SET NOT NULL", "40001");
        assertLoses(log + "CREATE UNIQUE INDEX i ON log (i)", "INSERT INTO log VALUES (1); DELETE FROM log", "40001");
        assertLoses(log + "CREATE VIEW u AS SELECT 1", "CREATE TABLE U (i INTEGER)", "40001");
        assertLoses(log + "INSERT INTO u VALUES (1)", "CREATE OR REPLACE TABLE u (i INTEGER)", "40001");
        run("CREATE SCHEMA s");
        assertLoses(log + "CREATE TABLE s.t AS SELECT 1", "DROP SCHEMA s", "40001");
        assertThat(rows("SELECT (SELECT count(*) FROM log), sum(id), sum(n) FROM t"))
                .isEqualTo("0|10|2");
    }

    @Test
    void autoCommitStatementsAllSucceed() {
        run("CREATE SEQUENCE ids START 100");
        inParallel((own, round) -> run(own, """
                INSERT INTO t VALUES (nextval('ids'), 0);
                UPDATE t SET n = n + 1 WHERE id = 0;
                INSERT INTO t VALUES (%d, 1) ON CONFLICT (id) DO UPDATE SET n = t.n + 1""".formatted(10 + round)));
        assertThat(rows("SELECT count(*), max(id) FROM t WHERE id >= 100")).isEqualTo("12|111");
        assertThat(rows("FROM t WHERE n > 0 ORDER BY id")).isEqualTo("0|12 / 10|3 / 11|3 / 12|3 / 13|3");
    }

    private void inParallel(ObjIntConsumer<Session> work) {
        var running = new ArrayList<CompletableFuture<Void>>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Session own : List.of(session, rival, connect(folder))) {
                running.add(CompletableFuture.runAsync(
                        () -> List.of(0, 1, 2, 3).forEach(round -> work.accept(own, round)), threads));
            }
        }
        running.forEach(CompletableFuture::join);
    }
}
