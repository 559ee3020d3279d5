package dev.sheaf.server;

import static dev.sheaf.server.TestClient.assertFails;
import static org.apache.arrow.flight.FlightStatusCode.INVALID_ARGUMENT;
import static org.apache.arrow.flight.FlightStatusCode.UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a client with a token still cannot do. */
class ConfinementTest extends ServerFixture {
    @TempDir
    Path elsewhere;

    /** Through each call that takes a statement. */
    private static void assertDenied(TestClient client, String sql) {
        assertFails(UNAUTHORIZED, "", () -> client.rows(sql));
        assertFails(UNAUTHORIZED, "", () -> client.sql.executeUpdate(sql));
        assertFails(UNAUTHORIZED, "", () -> client.sql.prepare(sql).executeUpdate());
    }

    @Test
    void theReadTokenChangesNothingShared() {
        owner.execute(
                "CREATE TABLE t AS SELECT 1 AS n; CREATE SEQUENCE ids; CREATE INDEX by_n ON t (n); CREATE STREAM s (ts TIMESTAMP)");
        serve();
        TestClient reader = client(READ_TOKEN);
        for (String sql : List.of(
                "INSERT INTO t VALUES (2)",
                "INSERT INTO s VALUES ('2024-01-01')",
                "UPDATE t SET n = 2",
                "DELETE FROM t RETURNING n",
                "EXPLAIN ANALYZE DELETE FROM t",
                "TRUNCATE t",
                "OPTIMIZE t",
                "DROP TABLE t",
                "DROP INDEX by_n",
                "ALTER TABLE t ADD COLUMN m INTEGER",
                "COMMENT ON TABLE t IS 'x'",
                "CREATE VIEW v AS SELECT 1",
                "CREATE MACRO m() AS 1",
                "CREATE SCHEMA other",
                "CREATE TEMP RECURRING QUERY q EVERY INTERVAL 1 SECOND AS SELECT 1",
                "CREATE TEMP TABLE drawn AS SELECT nextval('ids')",
                "SET VARIABLE drawn = nextval('ids')")) {
            assertDenied(reader, sql);
        }
        reader.sql.executeUpdate("PREPARE p AS DELETE FROM t");
        assertDenied(reader, "EXECUTE p");
        reader.sql.executeUpdate("BEGIN READ WRITE");
        assertDenied(reader, "DELETE FROM t");
        assertFails(UNAUTHORIZED, "ids", () -> reader.rows("SELECT nextval('ids')"));
        assertThat(reader.rows(
                        "CREATE TEMP TABLE mine AS FROM t; INSERT INTO mine VALUES (2); SELECT sum(n) FROM mine"))
                .containsExactly("3");
        assertThat(valueOf("SELECT sum(n) + nextval('ids') FROM t")).isEqualTo("2");
    }

    @Test
    void clientsReadOnlyTheDataAndWriteNoFile() throws IOException {
        Path parts = Files.createDirectory(data.resolve("parts"));
        Files.writeString(parts.resolve("a.csv"), "n\n1\n");
        Path secret = Files.writeString(elsewhere.resolve("secret.csv"), "n\n2\n");
        Path link = Files.createSymbolicLink(data.resolve("link.csv"), secret);
        serve();
        TestClient writer = client(TOKEN);
        assertThat(writer.rows("FROM '" + parts + "/a.csv'")).containsExactly("1");
        for (Path path : List.of(secret, link, data.resolve(data.relativize(secret)))) {
            assertFails(INVALID_ARGUMENT, "allowed_paths", () -> writer.rows("FROM '" + path + "'"));
        }
        assertThatThrownBy(() -> writer.rows("FROM '" + server.httpUri() + "/a.csv'"))
                .hasMessageContaining("allowed_paths");

        writer.sql.executeUpdate("CREATE EXTERNAL TABLE e (n BIGINT) STORED AS CSV LOCATION '" + parts + "'");
        assertDenied(writer, "INSERT INTO e VALUES (3)");
        assertDenied(writer, "COPY (SELECT 3) TO '" + parts + "/a.csv'");
        assertDenied(writer, "CREATE STREAM s (ts TIMESTAMP) LOCATION '" + parts + "/s'");
        assertThatThrownBy(() ->
                        writer.rows("CREATE RECURRING QUERY q EVERY INTERVAL 1 SECOND AS INSERT INTO e VALUES (3)"))
                .hasMessageContaining("only into a table or a stream");
        assertThat(parts.toFile().list()).containsExactly("a.csv");
        assertThat(parts.resolve("a.csv")).hasContent("n\n1\n");
    }

    @Test
    void clientsChangeNoSettingOfTheDatabase() {
        serve();
        TestClient writer = client(TOKEN);
        for (String sql : List.of(
                "ATTACH '" + data + "' AS other",
                "CREATE SECRET mine (TYPE s3, KEY_ID 'a', SECRET 'b')",
                "SET threads = 1",
                "SET GLOBAL Memory_Limit = '1GB'",
                "PRAGMA threads = 1",
                "RESET temp_directory",
                "SET allowed_paths = '/'",
                "RESET allowed_paths",
                "SET lock_configuration = on")) {
            assertDenied(writer, sql);
        }
        writer.sql.executeUpdate("SET GLOBAL timezone = 'Asia/Tokyo'");
        assertThat(client(TOKEN).rows("SELECT current_setting('timezone')")).containsExactly("UTC");
    }

    @Test
    void aFoldersTablesAreReachedButNotItsFiles() {
        database.close();
        database = Sheaf.database(elsewhere);
        serve();
        TestClient writer = client(TOKEN);
        writer.sql.executeUpdate("CREATE TABLE t AS FROM range(3) r(n); DELETE FROM t WHERE n = 0");
        assertThat(client(READ_TOKEN).rows("SELECT sum(n), count(*) FROM t")).containsExactly("3 2");
        assertFails(INVALID_ARGUMENT, "allowed_paths", () -> writer.rows("FROM '" + elsewhere + "/**/*.parquet'"));
    }
}
