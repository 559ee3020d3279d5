package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergeTest extends FolderFixture {
    private void insertEach(String table, int from, int to) {
        IntStream.range(from, to).forEach(i -> run("INSERT INTO %s VALUES (%d, 0)".formatted(table, i)));
    }

    private int filesAfterVacuum() {
        run("VACUUM");
        return files(".parquet").size();
    }

    @Test
    void optimizeKeepsRowsOrderAndHistory() {
        run("CREATE TABLE t (id INTEGER, _row_id INTEGER)");
        insertEach("t", 0, 5);
        run("""
                INSERT INTO t VALUES (5, 0), (6, 0); DELETE FROM t WHERE id = 5;
                ALTER TABLE t ADD COLUMN wait INTERVAL DEFAULT INTERVAL 1 DAY; OPTIMIZE t""");
        assertThat(rows("SELECT string_agg(id::VARCHAR, ''), max(_row_id), min(wait) FROM t"))
                .isEqualTo("012346|0|1 day");
        assertThat(rows("SELECT count(*) FROM t AT (VERSION => 6)")).isEqualTo("7");
        run("OPTIMIZE TABLE t");
        assertThat(rows("SELECT count(*) FROM snapshots('t') WHERE operation = 'replace'"))
                .isEqualTo("1");
        assertThat(filesAfterVacuum()).isEqualTo(1);
        assertThat(files(".puffin")).isEmpty();
    }

    @Test
    void eachPartitionBecomesOneSortedFile() {
        run("CREATE TABLE t (id INTEGER, n INTEGER) PARTITIONED BY (truncate(3, id)) SORTED BY (id DESC)");
        insertEach("t", 0, 6);
        run("OPTIMIZE t");
        assertThat(rows("SELECT id FROM t WHERE id >= 3")).isEqualTo("5 / 4 / 3");
        assertThat(filesAfterVacuum()).isEqualTo(2);
    }

    @Test
    void smallFilesAreMergedUnaskedBehindALargeOne() {
        run("CREATE TABLE t AS SELECT i - 300000 AS id, hash(i) % 1000000007 AS n FROM range(300000) r(i)");
        List<Path> large = files(".parquet");
        insertEach("t", 0, 20);
        await(() -> rows("SELECT operation FROM snapshots('t')").contains("replace"));
        assertThat(rows("SELECT count(*) FROM (SELECT id - row_number() OVER () AS gap FROM t) WHERE gap = -300001"))
                .isEqualTo("300020");
        await(() -> filesAfterVacuum() <= 6);
        assertThat(files(".parquet")).containsAll(large);

        run("DELETE FROM t WHERE id < -100");
        await(() -> filesAfterVacuum() > 0 && !Files.exists(large.getFirst()));
        assertThat(rows("SELECT count(*) FROM t")).isEqualTo("120");
    }

    /** Each round starts from several files, which are merged and expired twice before the commit. */
    @Test
    void aMergeFailsNoTransaction() {
        Session rival = connect(folder);
        var outcomes = new LinkedHashMap<String, String>();
        outcomes.put("UPDATE t SET n = 7 WHERE id = 1; DELETE FROM t WHERE id = 2", "0|0 / 1|7 / 3|0");
        outcomes.put("DELETE FROM t WHERE id = 0; ALTER TABLE t DROP COLUMN n", "1 / 2 / 3");
        outcomes.put("ALTER TABLE t ALTER COLUMN n TYPE BOOLEAN", "0|false / 1|false / 2|false / 3|false");
        outcomes.put("ALTER TABLE t RENAME TO u; DELETE FROM u WHERE id > 0; CREATE VIEW t AS FROM u", "0|0");
        outcomes.put("TRUNCATE t", "");
        outcomes.put("CREATE OR REPLACE TABLE t AS SELECT 9", "9");
        outcomes.forEach((change, expected) -> {
            run("""
                    DROP SCHEMA IF EXISTS s CASCADE; CREATE SCHEMA s; USE s;
                    CREATE TABLE t (id INTEGER, n INTEGER) SORTED BY (id DESC);
                    INSERT INTO t VALUES (0, 0), (1, 0); INSERT INTO t VALUES (2, 0), (3, 0); BEGIN; FROM t""");
            run(rival, "OPTIMIZE s.t");
            run(change + "; COMMIT");
            assertThat(rows("FROM t ORDER BY 1")).as(change).isEqualTo(expected);
        });
    }

    @Test
    void rowsAreFollowedThroughSeveralMergesAndTrueConflictsStay() {
        Session rival = connect(folder);
        run("CREATE TABLE t (id INTEGER, n INTEGER)");
        insertEach("t", 0, 4);
        run("OPTIMIZE t; BEGIN; UPDATE t SET n = 1 WHERE id = 2");
        run(
                rival,
                "DELETE FROM t WHERE id = 0; OPTIMIZE t; INSERT INTO t VALUES (4, 0); OPTIMIZE t; DELETE FROM t WHERE id = 1");
        run("COMMIT");
        assertThat(rows("FROM t ORDER BY id")).isEqualTo("2|1 / 3|0 / 4|0");

        run("BEGIN; UPDATE t SET n = 2 WHERE id = 3");
        run(rival, "UPDATE t SET n = 3 WHERE id = 3; OPTIMIZE t");
        assertFails("COMMIT").hasMessageContaining("same row");
        run("BEGIN; ALTER TABLE t ALTER COLUMN n SET NOT NULL");
        run(rival, "INSERT INTO t VALUES (5, NULL); OPTIMIZE t");
        assertFails("COMMIT").hasMessageContaining("conflict");
        assertThat(rows("FROM t ORDER BY id")).isEqualTo("2|1 / 3|3 / 4|0 / 5|NULL");
    }

    @Test
    void saysWhatItCannotDo() {
        run(
                "CREATE TABLE t (i INTEGER); CREATE VIEW v AS FROM t; CREATE TEMP TABLE m (i INTEGER); OPTIMIZE m; VACUUM m");
        assertFails("OPTIMIZE nothing").hasMessageContaining("Unknown table");
        assertFails("OPTIMIZE v").hasMessageContaining("is not a table");
        assertFails("VACUUM RETAIN 7").hasMessageContaining("takes an interval");
        assertFails("BEGIN; VACUUM").hasMessageContaining("cannot run in a transaction");
        run("ROLLBACK");
        session.setReadOnly(true);
        assertFails("OPTIMIZE t").hasMessageContaining("read-only");
    }
}
