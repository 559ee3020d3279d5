package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FolderOpeningTest extends FolderFixture {
    record Point(int x) {}

    @Test
    void whatCreateMakesLasts() throws IOException {
        Path csv = Files.writeString(scratch.resolve("a.csv"), "n\n7\n");
        run("""
                CREATE SCHEMA empty; CREATE SCHEMA Crm; CREATE SEQUENCE crm.ids START 5 INCREMENT 5;
                CREATE TABLE crm.t (id BIGINT DEFAULT nextval('crm.ids'), a INTEGER CHECK (a > 0), b INTEGER NOT NULL DEFAULT 1);
                CREATE UNIQUE INDEX by_a ON crm.t (a); INSERT INTO crm.t (a) VALUES (1);
                CREATE VIEW v (total) AS SELECT sum(id) FROM crm.t; CREATE EXTERNAL TABLE e LOCATION '%s';
                CREATE MACRO v(x) AS x + 1; CREATE MACRO v(x) AS TABLE SELECT x AS y; CREATE TYPE v AS ENUM ('b', 'a');
                CREATE TYPE odd AS STRUCT("select" v, "a""b" MAP(VARCHAR, DECIMAL(5,1)[]));
                CREATE VIEW gone AS SELECT 1; DROP VIEW gone; CREATE TEMP TABLE scratch (i INTEGER)""".formatted(csv));
        reopen();
        run("INSERT INTO crm.t (a) VALUES (2)");
        assertThat(rows("SELECT total, n FROM v, e")).isEqualTo("15|7");
        assertThat(rows("SELECT v(y), 'b'::v < 'a'::v, NULL::odd FROM v(1)")).isEqualTo("2|true|NULL");
        assertFails("INSERT INTO crm.t (a) VALUES (1)").hasMessageContaining("Duplicate key");
        assertFails("INSERT INTO crm.t (a) VALUES (0)").hasMessageContaining("CHECK");
        assertFails("INSERT INTO crm.t (a, b) VALUES (3, NULL)").hasMessageContaining("NOT NULL");
        assertFails("CREATE SCHEMA EMPTY").hasMessageContaining("already exists");
        assertThat(rows("SELECT table_name FROM information_schema.tables ORDER BY 1"))
                .isEqualTo("e / t / v");
        run("DROP SCHEMA crm CASCADE");
        reopen();
        assertFails("USE crm").hasMessageContaining("Unknown schema");
    }

    @Test
    void declaredTypesAndTheZoneOfGeneratedColumnsLast() {
        run("SET TimeZone = 'Asia/Tokyo'; CREATE TABLE t (at TIMESTAMPTZ(0), v FLOAT[2], day DATE AS (at))");
        reopen();
        run("SET TimeZone = 'UTC'; INSERT INTO t VALUES ('2024-01-01 14:59:59.7+00', [1, 2])");
        assertThat(rows("SELECT hour(at), day FROM t")).isEqualTo("15|2024-01-02");
        assertFails("UPDATE t SET v = [1]").hasMessageContaining("a list of length 1");
    }

    @Test
    void whatTheApplicationRegistersStaysInMemory() throws IOException {
        Path csv = Files.writeString(scratch.resolve("a.csv"), "n\n7\n");
        for (int opening = 0; opening < 2; opening++) {
            session.register("file", csv);
            session.register("points", Point.class, List.of(new Point(1)));
            session.register("frame", session.sql("SELECT 2 AS y"));
            run("""
                    BEGIN; INSERT INTO points VALUES (3); ALTER TABLE points RENAME TO dots; ALTER VIEW frame RENAME TO f;
                    CREATE OR REPLACE TABLE kept AS SELECT sum(x * y * n) FROM dots, f, file; COMMIT""");
            assertThat(rows("SELECT count(*) FROM dots")).isEqualTo("2");
            reopen();
            assertThat(rows("SELECT table_name, (FROM kept) FROM information_schema.tables"))
                    .isEqualTo("kept|56");
        }
    }

    @Test
    void aConfinedSessionUsesItsDatabaseButNotItsFiles() throws IOException {
        run("SET allowed_paths = '" + Files.createDirectory(scratch.resolve("data")) + "'");
        run("CREATE TABLE t (i INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE i = 1");
        assertThat(rows("SELECT i, (SELECT count(*) FROM t AT (VERSION => 1)) FROM t"))
                .isEqualTo("2|2");
        assertFails("FROM '" + files(".parquet").getFirst() + "'").hasMessageContaining("allowed_paths");
    }

    @Test
    void aMovedFolderOpensWhole() throws IOException {
        run(
                "CREATE TABLE t PARTITIONED BY (bucket(2, i)) AS FROM range(10) r(i); DELETE FROM t WHERE i > 6; CREATE TABLE e (i INTEGER)");
        for (String name : List.of("a b?c=%20#'ü", "db")) {
            closeAll();
            folder = Files.move(folder, folder.resolveSibling(name));
            reopen();
            run("INSERT INTO e VALUES (1); UPDATE t SET i = i + 10 WHERE i = (SELECT min(i) FROM t)");
        }
        assertThat(rows("SELECT sum(i), count(*), (SELECT count(*) FROM e) FROM t"))
                .isEqualTo("41|7|2");
        assertThat(rows("SELECT count(*) FROM t AT (VERSION => 2)")).isEqualTo("7");
    }

    @Test
    void aCopyNeverTouchesTheOriginal() throws IOException {
        run("CREATE TABLE t AS FROM range(10) r(i); DELETE FROM t WHERE i > 6; CREATE TABLE u AS SELECT 1");
        closeAll();
        Path twin = folder.resolveSibling("db2");
        copy(folder, twin);
        Map<Path, Integer> original = contents(folder);
        Session other = connect(twin);
        run(other, "DELETE FROM t WHERE i < 2; INSERT INTO t VALUES (100); DROP TABLE u");
        assertThat(contents(folder)).isEqualTo(original);

        for (Path file : filesIn(folder)) {
            Files.writeString(file, "spoiled");
        }
        assertThat(rows(connect(twin), "SELECT sum(i), (SELECT sum(i) FROM t AT (VERSION => 2)) FROM t"))
                .isEqualTo("120|21");
    }

    @Test
    void aDamagedTableLeavesTheOthersUsable() throws IOException {
        run("CREATE TABLE bad AS SELECT 1 AS i");
        Path metadata = files(".metadata.json").getFirst();
        run("CREATE TABLE good AS SELECT 2 AS i");
        closeAll();
        Files.writeString(metadata, "{");
        folder = Files.move(folder, folder.resolveSibling("moved"));
        reopen();
        assertFails("FROM bad").hasMessageContaining(metadata.getFileName().toString());
        run("CREATE INDEX by_i ON good (i); INSERT INTO good VALUES (3)");
        assertThat(rows("SELECT table_name FROM information_schema.columns")).isEqualTo("good");
        run("DROP TABLE bad");
        assertThat(rows("SELECT sum(i) FROM good")).isEqualTo("5");
    }

    @Test
    void aTableFromAFasterClockCanBeChanged() throws IOException {
        run("CREATE TABLE t AS SELECT 1 AS i; INSERT INTO t VALUES (2)");
        closeAll();
        for (Path file : files(".metadata.json")) {
            Files.writeString(file, Files.readString(file).replace("-ms\":", "-ms\":1"));
        }
        reopen();
        run("INSERT INTO t VALUES (3); ALTER TABLE t ADD COLUMN j INTEGER");
        reopen();
        assertThat(rows("SELECT sum(i) FROM t")).isEqualTo("6");
    }

    @Test
    void anythingElseIsRefusedAndLeftAsItIs() throws IOException, SQLException {
        closeAll();
        sqlite(folder, "UPDATE sheaf_database SET format_version = 2");
        assertRefused(folder, "format version 2");

        Path other = Files.createDirectory(scratch.resolve("other"));
        Path notes = Files.writeString(other.resolve("notes.txt"), "mine");
        assertRefused(other, "no catalog.db");
        assertRefused(notes, "it is a file");
        Files.createFile(other.resolve("catalog.db"));
        assertRefused(other, "not that of a Sheaf database");
        Files.delete(notes);
        sqlite(other, "CREATE TABLE iceberg_tables (table_name TEXT)");
        assertRefused(other, "not that of a Sheaf database");
        Files.writeString(other.resolve("catalog.db"), "not SQLite");
        assertRefused(other, "not a database");
    }

    @Test
    void anInterruptedCreationIsFinished() throws IOException {
        Path half = Files.createDirectory(scratch.resolve("half"));
        Files.createFile(half.resolve("catalog.db"));
        run(connect(half), "CREATE TABLE t AS SELECT 1");
        assertThat(rows(connect(half), "FROM t")).isEqualTo("1");
    }

    private void assertRefused(Path path, String reason) throws IOException {
        Map<Path, Integer> before = contents(scratch);
        assertThatThrownBy(() -> connect(path)).hasMessageContaining(reason);
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:sheaf:" + path))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(reason);
        assertThat(contents(scratch)).isEqualTo(before);
    }

    private static void sqlite(Path folder, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.db"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
