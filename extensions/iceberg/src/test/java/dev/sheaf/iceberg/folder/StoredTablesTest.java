package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoredTablesTest extends FolderFixture {
    @Test
    void deletesAndUpdatesRewriteNoFile() {
        run("CREATE TABLE t AS SELECT i, i * 2 AS v FROM range(50000) r(i)");
        List<Path> first = files(".parquet");
        run("DELETE FROM t WHERE i % 10 = 0 OR i = 49999");
        assertThat(files(".parquet")).isEqualTo(first);
        run("UPDATE t SET v = -1 WHERE i = 7");
        reopen();
        assertThat(files(".parquet")).hasSize(2).containsAll(first);
        assertThat(files(".puffin")).hasSize(2);
        assertThat(rows("SELECT count(*), min(i), max(i), min(v), count(*) FILTER (i = 7) FROM t"))
                .isEqualTo("44999|1|49998|-1|1");
    }

    @Test
    void columnsGoByTheirIds() {
        run("CREATE TABLE t AS SELECT 1 AS a, 2 AS b, {'x': 3::TINYINT} AS s");
        List<Path> first = files(".parquet");
        run("""
                ALTER TABLE t RENAME COLUMN a TO c; ALTER TABLE t RENAME COLUMN b TO a; ALTER TABLE t DROP COLUMN c;
                ALTER TABLE t ADD COLUMN c INTEGER; ALTER TABLE t ADD COLUMN d VARCHAR NOT NULL DEFAULT 'old';
                ALTER TABLE t ALTER COLUMN d SET DEFAULT 'new'; ALTER TABLE t RENAME TO u""");
        assertThat(files(".parquet")).isEqualTo(first);
        reopen();
        run("INSERT INTO u (a) VALUES (5); ALTER TABLE u ALTER COLUMN a TYPE VARCHAR");
        assertThat(rows("SELECT a || '!', s.x, c, d FROM u")).isEqualTo("2!|3|NULL|old / 5!|NULL|NULL|new");
        assertThat(rows("SELECT a, b, typeof(s.x) FROM u AT (VERSION => 1)")).isEqualTo("1|2|TINYINT");
    }

    @Test
    void partitionsPruneByEveryTransform() {
        run(
                "CREATE TEMP TABLE m AS SELECT i, TIMESTAMP '1969-12-30' + i * INTERVAL '13 hours' AS ts, 'k' || i AS s FROM range(8) r(i)");
        int table = 0;
        for (String key : List.of(
                "years(ts)", "month(ts)", "day(ts)", "hour(ts)", "bucket(4, i)", "truncate(s, 2), truncate(3, i)")) {
            String name = "t" + table++;
            run("CREATE TABLE " + name + " PARTITIONED BY (" + key + ") AS FROM m; DELETE FROM " + name
                    + " WHERE i = 1");
            assertThat(rows("FROM " + name + " ORDER BY i")).isEqualTo(rows("FROM m WHERE i <> 1"));
            String one = "SELECT s FROM " + name + " WHERE i = 3 AND ts = '1969-12-31 15:00'";
            assertThat(rows(one)).isEqualTo("k3");
            assertThat(session.sql(one).explainAnalyze()).as(key).containsPattern("files_skipped=[1-9]");
        }
    }

    @Test
    void filesAreSortedWithinPartitions() {
        run("""
                CREATE TABLE t (p INTEGER, a INTEGER, b VARCHAR) PARTITIONED BY (p) SORTED BY (a DESC NULLS LAST, b);
                INSERT INTO t VALUES (1, 1, 'z'), (2, 5, 'x'), (1, NULL, 'n'), (1, 2, 'y'), (NULL, 0, ''), (1, 1, 'a')""");
        assertThat(files(".parquet")).hasSize(3);
        assertThat(rows("SELECT b FROM t WHERE p = 1")).isEqualTo("y / a / z / n");
        run("ALTER TABLE t DROP COLUMN b; ALTER TABLE t RENAME COLUMN p TO q; INSERT INTO t VALUES (3, 1), (3, 2)");
        reopen();
        assertThat(rows("SELECT a FROM t WHERE q = 3")).isEqualTo("2 / 1");
        assertFails("ALTER TABLE t DROP COLUMN q").hasMessageContaining("partitioned by it");
    }

    @Test
    void aPartitionedLoadFitsInLittleMemory() {
        run("""
                SET memory_limit = '24MB';
                CREATE TABLE t PARTITIONED BY (p) SORTED BY (s) AS SELECT i % 3 AS p, md5(i::VARCHAR) AS s FROM range(150000) r(i)""");
        assertThat(files(".parquet")).hasSizeGreaterThan(3);
        assertThat(rows("SELECT count(*), sum(p), count(s) FROM t")).isEqualTo("150000|150000|150000");
    }

    @Test
    void aBadLayoutIsNamed() {
        String create = "CREATE TABLE t (a INTEGER, l INTEGER[]) ";
        assertFails(create + "PARTITIONED BY (b)").hasMessageContaining("Unknown column \"b\"");
        assertFails(create + "PARTITIONED BY (week(a))").hasMessageContaining("Unknown partition transform");
        assertFails(create + "PARTITIONED BY (bucket(0, a))").hasMessageContaining("a number from 1");
        assertFails(create + "PARTITIONED BY (day(a))").hasMessageContainingAll("day", "int");
        assertFails(create + "SORTED BY (l)").hasMessageContaining("list");
        assertThat(folder.resolve("tables")).doesNotExist();
    }

    @Test
    void aValueWhosePartitionWouldWrapAroundIsRefused() {
        run(
                "CREATE TABLE t (ts TIMESTAMP, i INTEGER, d DECIMAL(3,1)) PARTITIONED BY (hour(ts), truncate(10, i), truncate(100, d))");
        for (String row : List.of("'290000-01-01', 0, 0", "NULL, -2147483648, 0", "NULL, 0, -99.9")) {
            assertFails("INSERT INTO t VALUES (" + row + ")").hasMessageContaining("out of range for its partition");
        }
        run("INSERT INTO t VALUES ('0001-01-01 00:00:00.5', 2147483647, 99.9), ('1969-12-31 23:00', -1, -0.1)");
        assertThat(rows("SELECT count(*) FROM t WHERE ts < '1970-01-01'")).isEqualTo("2");
        assertFails("ALTER TABLE t ADD COLUMN ts_hour INTEGER").hasMessageContaining("partition fields");
    }

    @Test
    void metadataStopsGrowingWhileEveryVersionStaysReadable() throws IOException {
        run("CREATE TABLE t (i INTEGER)");
        IntStream.rangeClosed(1, 45).forEach(i -> run("INSERT INTO t VALUES (" + i + ")"));
        reopen();
        assertThat(Files.size(metadataOf(45))).isLessThan(Files.size(metadataOf(22)) * 11 / 10);
        assertThat(rows("FROM t"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 45).mapToObj(String::valueOf).collect(Collectors.joining(" / ")));
        assertThat(rows("SELECT count(*), min(version) FROM snapshots('t') WHERE operation = 'append'"))
                .isEqualTo("45|1");
        assertThat(rows("SELECT sum(i) FROM t AT (VERSION => 3)")).isEqualTo("6");
    }

    private Path metadataOf(int version) {
        return files(".metadata.json").stream()
                .filter(file -> file.getFileName().toString().startsWith("%05d-".formatted(version)))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aJdbcBatchIsOneCommit() throws SQLException {
        run("CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, s VARCHAR)");
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:" + folder);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t (s) VALUES (?)")) {
            for (int i = 0; i < 3000; i++) {
                insert.setString(1, "row " + i);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(3000).containsOnly(1);
        }
        assertThat(rows("SELECT count(*), max(id), (SELECT count(*) FROM snapshots('t')) FROM t"))
                .isEqualTo("3000|3000|1");
        // The values that were taken ahead have gone back.
        assertThat(rows("INSERT INTO t (s) VALUES ('next') RETURNING id")).isEqualTo("3001");
    }

    @Test
    void theSmallInsertsOfATransactionShareAFile() {
        run("BEGIN; CREATE TABLE t (i INTEGER PRIMARY KEY, l VARCHAR[])");
        IntStream.range(0, 5).forEach(i -> run("INSERT INTO t VALUES (%1$d, ['v%1$d'])".formatted(i)));
        assertFails("INSERT INTO t VALUES (2, NULL)").hasMessageContaining("Duplicate key");
        assertThat(files(".parquet")).hasSize(1);
        run("UPDATE t SET l = [] WHERE i = 1; INSERT INTO t VALUES (5, NULL); DELETE FROM t WHERE i = 3");
        run("ALTER TABLE t ADD COLUMN x INTEGER DEFAULT 8; INSERT INTO t VALUES (6, NULL, 9); COMMIT");
        reopen();
        assertThat(files(".parquet")).hasSize(3);
        assertThat(rows("FROM t")).isEqualTo("0|[v0]|8 / 2|[v2]|8 / 4|[v4]|8 / 1|[]|8 / 5|NULL|8 / 6|NULL|9");
    }

    @Test
    void whatIsNotCommittedLeavesNoFile() {
        run("CREATE TABLE t (i INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
        List<Path> before = filesIn(folder);
        assertFails("INSERT INTO t VALUES (4), (1)").hasMessageContaining("Duplicate key (1)");
        assertFails("CREATE TABLE u AS SELECT 1 / (50000 - i) FROM range(60000) r(i)")
                .hasMessageContaining("zero");
        run("BEGIN; INSERT INTO t VALUES (4), (5); DELETE FROM t WHERE i IN (1, 4); CREATE TABLE u AS FROM t");
        try (Result running = session.sql("FROM u").execute()) {
            run("ROLLBACK");
            assertThat(running.toList()).hasSize(3);
        }
        assertThat(filesIn(folder)).isEqualTo(before);
        assertThat(folder.resolve("tables").toFile().list()).hasSize(1);
    }

    @Test
    void noNameBecomesAPath() {
        String name = "\"../..\".\"/" + "ü/..\\\\".repeat(80) + "\"";
        run("CREATE SCHEMA \"../..\"; CREATE TABLE " + name
                + " PARTITIONED BY (\"a/b c\") AS SELECT '../../x' AS \"a/b c\"");
        reopen();
        assertThat(rows("FROM " + name)).isEqualTo("../../x");
        assertThat(filesIn(scratch))
                .allMatch(file ->
                        folder.relativize(file).toString().matches("catalog.*|tables/table-[\\w-]+/\\w+/[\\w.-]+"));
    }
}
