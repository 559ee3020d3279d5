package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One catalog in SQLite, attached through JDBC as {@code near} and through REST as {@code far}. */
class AttachCatalogTest extends FolderFixture {
    private Path warehouse;
    private String url;
    private JdbcCatalog catalog;
    private RestServer server;

    @BeforeEach
    void attachBoth() throws IOException {
        warehouse = folder.resolveSibling("warehouse");
        url = "jdbc:sqlite:" + scratch.resolve("lake.db");
        catalog = new JdbcCatalog(_ -> new LocalIO(), null, true);
        catalog.initialize("lake", Map.of("uri", url, "warehouse", "file://" + warehouse, "jdbc.schema-version", "V1"));
        server = new RestServer(catalog);
        run("""
                ATTACH '%s' AS near (CATALOG_NAME 'lake', WAREHOUSE '%s');
                ATTACH '%s' AS far (TYPE iceberg, TOKEN '%s'); CREATE SCHEMA near.Sales""".formatted(url, warehouse, server.address(), RestServer.TOKEN));
    }

    @AfterEach
    void stop() {
        server.close();
        catalog.close();
    }

    @ParameterizedTest
    @CsvSource({"near, far", "far, near"})
    void whatOneWritesTheOtherReads(String writer, String reader) {
        run("""
                USE %s; CREATE TABLE Orders (id INTEGER PRIMARY KEY, n TINYINT DEFAULT 1) PARTITIONED BY (bucket(2, id));
                INSERT INTO orders (id) FROM range(4); UPDATE ORDERS SET n = 5 WHERE id = 1; DELETE FROM orders WHERE id = 0;
                ALTER TABLE orders ADD COLUMN note VARCHAR DEFAULT 'x'; ALTER TABLE orders RENAME TO sold; OPTIMIZE sold;
                CREATE SCHEMA "Sales.old"; CREATE TABLE "sales.old"."a/../b" AS FROM sold""".formatted(writer));
        assertFails("INSERT INTO sold (id) VALUES (1)").hasMessageContaining("Duplicate key");
        run("USE " + reader);
        assertThat(rows("SELECT *, typeof(n) FROM sales.sold ORDER BY id"))
                .isEqualTo("1|5|x|TINYINT / 2|1|x|TINYINT / 3|1|x|TINYINT");
        assertThat(rows("SELECT sum(n) FROM sold AT (VERSION => 1)")).isEqualTo("4");
        assertThat(rows("SELECT table_schema, table_name FROM %s.information_schema.tables".formatted(reader)))
                .isEqualTo("Sales|sold / Sales.old|a/../b");
        run("DROP TABLE \"sales.old\".\"a/../b\"; DROP SCHEMA \"sales.old\"");
        assertThat(catalog.listNamespaces(Namespace.of("Sales"))).isEmpty();
        assertFails("FROM orders").hasMessageContaining("Unknown table");
    }

    @Test
    void aCommitIsOneCallOrIsRefused() {
        run("CREATE TABLE far.sales.a (i INTEGER); CREATE TABLE near.sales.b (i INTEGER)");
        String both = "BEGIN; INSERT INTO %1$s.sales.a VALUES (1); INSERT INTO %1$s.sales.b VALUES (1); COMMIT";
        run(both.formatted("far"));
        List<Path> before = filesIn(warehouse);
        assertFails(both.formatted("near")).hasMessageContaining("cannot commit these changes at once");
        assertFails("DROP SCHEMA far.sales CASCADE").hasMessageContaining("at once");
        assertFails("CREATE VIEW far.sales.v AS SELECT 1").hasMessageContaining("schemas and tables");
        assertFails("CREATE SEQUENCE far.sales.s").hasMessageContaining("sequence");
        assertFails("CREATE TABLE far.sales.\"..\" (i INTEGER)").hasMessageContaining("cannot have the name");
        assertFails("VACUUM near").hasMessageContaining("expired");
        run("BEGIN; CREATE TABLE far.sales.c AS SELECT 1; ROLLBACK");
        assertThat(rows("SHOW TABLES FROM near.sales")).isEqualTo("a / b");
        assertThat(rows("FROM near.sales.a, far.sales.b")).isEqualTo("1|1");
        assertThat(filesIn(warehouse)).isEqualTo(before);
    }

    @Test
    void aStatementThatIsOvertakenRunsAgain() {
        Session rival = connect(scratch.resolve("rival"));
        run(
                rival,
                "ATTACH '%s' AS lake (WAREHOUSE '%s', FORMAT_VERSION 2); CREATE TABLE lake.sales.t AS SELECT 0 AS n, 1 AS id UNION ALL SELECT 0, 2"
                        .formatted(url, warehouse));
        server.beforeCommit = () -> run(rival, "UPDATE lake.sales.t SET n = n + 1 WHERE id = 1");
        run("UPDATE far.sales.t SET n = n + 10 WHERE id = 1");
        assertThat(rows("SELECT sum(n) FROM far.sales.t")).isEqualTo("11");

        run("BEGIN; DELETE FROM near.sales.t");
        run(rival, "UPDATE lake.sales.t SET n = 0");
        assertFails("COMMIT").hasMessageContaining("conflict");
    }

    @Test
    void aCommitWhoseAnswerIsLostKeepsItsFiles() {
        run("CREATE TABLE far.sales.t (i INTEGER)");
        server.afterCommit = () -> {
            throw new IllegalStateException("The gateway has timed out");
        };
        assertFails("ALTER TABLE far.sales.t ADD COLUMN j INTEGER").hasMessageContaining("timed out");
        server.afterCommit = () -> {
            throw new IllegalStateException("The gateway has timed out");
        };
        assertFails("BEGIN; INSERT INTO far.sales.t VALUES (1, 2); COMMENT ON TABLE far.sales.t IS 'x'; COMMIT")
                .hasMessageContaining("timed out");
        assertThat(rows("FROM near.sales.t")).isEqualTo("1|2");
    }

    @Test
    void namesThatDifferOnlyInCaseAreNeverMixedUp() {
        for (String name : List.of("t", "T")) {
            var columns = new Schema(
                    Types.NestedField.optional(1, name.equals("t") ? "small" : "large", Types.LongType.get()));
            catalog.createTable(TableIdentifier.of("Sales", name), columns);
        }
        run("INSERT INTO far.sales.t (small) VALUES (1); INSERT INTO far.sales.T (large) VALUES (2)");
        assertThat(rows("FROM near.sales.t")).isEqualTo("1");
        assertFails("FROM far.sales.t a, far.sales.T b").hasMessageContaining("differ only in case");
    }

    @Test
    void otherStatementsDoNotAskTheServer() {
        run("CREATE TABLE far.sales.t (i INTEGER)");
        server.requests.clear();
        run("BEGIN; CREATE TABLE t AS SELECT 1; FROM t; COMMIT; SHOW TABLES");
        assertThat(server.requests).isEmpty();
        run("FROM far.sales.t, far.sales.t b");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void secretsStayOutOfErrorsAndOtherServers() throws IOException {
        String attach = "ATTACH '%s' AS x ".formatted(server.address());
        for (String statement : List.of(
                attach + "(TOKEN 'wrong-word')",
                attach + "(CLIENT_ID 'me', CLIENT_SECRET 'wrong-word')",
                attach + "(TOKEN 'wrong-word' 'wrong-word')",
                attach + "(TOKEN \"wrong-word\"); SELEC",
                attach + "(\"wrong-word\")",
                "ATTACH 'jdbc:none:db?password=wrong-word' AS x",
                "ATTACH 'jdbc:none:db?password=wrong-word'")) {
            assertFails(statement)
                    .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("wrong-word"));
        }
        run("ATTACH 'any' AS y (ENDPOINT '%s', CLIENT_ID 'me', CLIENT_SECRET '%s'); SHOW TABLES FROM y.sales"
                .formatted(server.address(), RestServer.CLIENT_SECRET));
        try (var elsewhere = new RestServer(catalog)) {
            server.redirect = elsewhere.address();
            assertFails("FROM far.sales.t").hasMessageContaining("\"far\"");
            assertFails(attach).hasMessageContaining("\"x\"");
            assertThat(elsewhere.requests).isEmpty();
        }
    }

    @Test
    void aConfinedSessionReachesNoOtherAddressOrFile() throws IOException {
        run("CREATE TABLE near.sales.t AS SELECT 1");
        Path inside = Files.createDirectory(folder.resolveSibling("inside"));
        Files.copy(scratch.resolve("lake.db"), inside.resolve("lake.db"));
        run("SET allowed_paths = '%s, %s'".formatted(inside, server.address()));
        assertFails("FROM far.sales.t").hasMessageContaining("Unknown catalog");
        try (var elsewhere = new RestServer(catalog)) {
            String attach = "ATTACH '%s' AS x (TOKEN '" + RestServer.TOKEN + "')";
            assertFails(attach.formatted(elsewhere.address())).hasMessageContaining("outside allowed_paths");
            for (String property : List.of("uri", "oauth2-server-uri")) {
                server.overrides = Map.of(property, elsewhere.address());
                assertFails(attach.formatted(server.address())).hasMessageContaining("outside allowed_paths");
            }
            assertThat(elsewhere.requests).isEmpty();
            server.overrides = Map.of();
            run(attach.formatted(server.address()));
            assertFails("FROM x.sales.t").hasMessageContaining("outside allowed_paths");
        }
        run("ATTACH 'jdbc:sqlite:%s' AS lake (WAREHOUSE 'file://%s')".formatted(inside.resolve("lake.db"), warehouse));
        assertFails("FROM lake.sales.t").hasMessageContaining("outside allowed_paths");
        assertFails("CREATE TABLE lake.sales.u (i INTEGER)").hasMessageContaining("outside allowed_paths");
    }

    @SuppressWarnings("serial")
    private static final class LocalIO implements FileIO {
        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(location.replace("file://", ""));
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(location.replace("file://", ""));
        }

        @Override
        public void deleteFile(String location) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Map<String, String> properties() {
            return Map.of();
        }
    }
}
