package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AttachFolderTest extends FolderFixture {
    private Path shop;

    @BeforeEach
    void attachShop() {
        shop = folder.resolveSibling("shop");
        run(connect(shop), """
                CREATE SCHEMA s; CREATE TABLE t (id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v VARCHAR);
                INSERT INTO t (v) VALUES ('theirs'); CREATE TABLE s.u AS SELECT 5 AS n; CREATE MACRO twice(x) AS 2 * x;
                CREATE VIEW w AS SELECT t.v, b.v AS again, twice(n) AS n FROM t, sheaf.main.t b, s.u""");
        run("CREATE TABLE t AS SELECT 'ours' AS v; ATTACH '%s'".formatted(shop));
    }

    @Test
    void namesReachEitherCatalog() {
        assertThat(rows("SELECT sheaf.main.t.v, shop.main.t.v, SHOP.t.id, shop.s.u.n FROM t, shop.t, Shop.S.u"))
                .isEqualTo("ours|theirs|1|5");
        assertThat(rows("SELECT *, shop.twice(2) FROM shop.w")).isEqualTo("theirs|theirs|10|4");
        assertThat(rows("SELECT count(*) FROM snapshots('shop.s.u'), shop.t AT (VERSION => 1)"))
                .isEqualTo("1");
        run("USE shop.s");
        assertThat(rows("SELECT current_database(), current_schema(), n, t.v, b.v FROM u, t, sheaf.t b"))
                .isEqualTo("shop|s|5|theirs|ours");
        assertThat(rows("SHOW TABLES")).isEqualTo("t / u / w");
        assertFails("DETACH shop").hasMessageContaining("current one");
        run("USE sheaf; DETACH shop; DETACH IF EXISTS shop");
        assertFails("FROM shop.main.t").hasMessageContaining("Unknown catalog \"shop\"");
    }

    @Test
    void whatIsWrittenLastsUnderTheFoldersOwnNames() {
        run("""
                INSERT INTO shop.t (v) FROM t; UPDATE shop.main.t SET v = 'new' WHERE id = 1; CREATE SCHEMA shop.more;
                CREATE TABLE shop.more.c AS FROM t; ALTER TABLE shop.more.c RENAME TO d; CREATE VIEW shop.more.x AS SELECT d.v, id FROM d, t;
                DROP TABLE shop.s.u CASCADE; OPTIMIZE shop.t; VACUUM shop""");
        assertFails("CREATE SCHEMA shop.temp").hasMessageContaining("cannot have the schema");
        assertFails("FROM shop.moor.d").hasMessageContaining("\"shop.moor\"").hasMessageContaining("shop.more");
        closeAll();
        assertThat(rows(connect(shop), "FROM more.x ORDER BY id")).isEqualTo("ours|1 / ours|2");
        assertThat(filesIn(shop))
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(2);
    }

    @Test
    void aTransactionWritesOneCatalog() {
        run("BEGIN; INSERT INTO shop.t (v) FROM t; CREATE TEMP TABLE m AS FROM shop.t");
        assertFails("DELETE FROM t").hasMessageContaining("only one catalog");
        assertFails("DETACH shop").hasMessageContaining("COMMIT or ROLLBACK");
        run("COMMIT");
        assertThat(rows("SELECT count(*) FROM t, shop.t b")).isEqualTo("2");
    }

    @Test
    void readOnlyChangesAndCreatesNothing() {
        run("DETACH shop; ATTACH DATABASE '%s' AS r (READ_ONLY)".formatted(shop));
        for (String change :
                List.of("DELETE FROM r.t", "CREATE SCHEMA r.x", "VACUUM r", "SELECT nextval('r.t_id_seq')")) {
            assertFails(change).hasMessageContaining("READ_ONLY");
        }
        assertThat(rows("SELECT v FROM r.t")).isEqualTo("theirs");
        assertFails("ATTACH '%s' (READ_ONLY)".formatted(scratch.resolve("none")))
                .hasMessageContaining("creates none");
        assertThat(scratch.resolve("none")).doesNotExist();
        assertFails("ATTACH '%s' AS R".formatted(shop)).hasMessageContaining("already attached");
        assertFails("ATTACH '%s' AS temp".formatted(shop)).hasMessageContaining("cannot be attached as");
        assertFails("ATTACH '%s' (TYPE duckdb)".formatted(shop)).hasMessageContaining("not supported");
        run("ATTACH IF NOT EXISTS 'elsewhere' AS r");
    }

    @Test
    void anotherSessionFinishesWithWhatIsDetached() {
        try (Database database = Sheaf.database()) {
            Session first = database.connect();
            Session second = database.connect();
            run(first, "ATTACH '%s'".formatted(shop));
            run(second, "USE shop; BEGIN; INSERT INTO t (v) VALUES ('late')");
            run(first, "DETACH shop");
            run(second, "COMMIT");
            assertThatThrownBy(() -> run(second, "CREATE TABLE x (i INTEGER)")).hasMessageContaining("Unknown catalog");
            run(second, "USE sheaf");
        }
        assertThat(rows("SELECT min(v) FROM shop.t")).isEqualTo("late");
    }

    @Test
    void allowedPathsConfineIt() throws IOException {
        Path inside = Files.createDirectory(folder.resolveSibling("inside"));
        run("SET allowed_paths = '%s'".formatted(inside));
        assertThat(rows("SHOW DATABASES")).isEqualTo("sheaf");
        assertFails("DETACH shop").hasMessageContaining("Unknown catalog");
        Files.createSymbolicLink(inside.resolve("link"), shop);
        for (Object place : List.of(
                shop,
                inside.resolve("link"),
                inside.resolve("../new"),
                "jdbc:sqlite:" + shop.resolve("catalog.db"),
                "jdbc:sqlite:file:" + shop.resolve("catalog.db"))) {
            assertFails("ATTACH '%s' AS x".formatted(place)).hasMessageContaining("outside allowed_paths");
        }
        run("ATTACH '%s'; CREATE TABLE own.t AS SELECT 1".formatted(inside.resolve("own")));
        Path data = filesIn(inside.resolve("own/tables")).getFirst().getParent();
        Path moved = Files.move(data, scratch.resolve("moved"));
        Files.createSymbolicLink(data, moved);
        assertFails("SELECT * FROM own.t").hasMessageContaining("outside allowed_paths");
        assertFails("INSERT INTO own.t VALUES (2)").hasMessageContaining("outside allowed_paths");
    }

    @Test
    void jdbcListsEveryCatalog() throws SQLException {
        assertThat(rows("SELECT DISTINCT table_catalog FROM information_schema.columns ORDER BY 1"))
                .isEqualTo("sheaf / shop");
        assertThat(rows("SELECT schema_name FROM shop.information_schema.schemata WHERE catalog_name = 'shop'"))
                .isEqualTo("main / s");
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:" + folder)) {
            connection.createStatement().execute("ATTACH '%s'".formatted(shop));
            DatabaseMetaData listings = connection.getMetaData();
            assertThat(texts(listings.getCatalogs(), 1)).containsExactly("sheaf", "shop");
            assertThat(texts(listings.getTables("shop", null, null, null), 3)).containsExactly("t", "u", "w");
            assertThat(texts(listings.getColumns(null, "main", "t", null), 4)).containsExactly("v", "id", "v");
            assertThat(texts(listings.getPrimaryKeys(null, null, "t"), 1)).containsExactly("shop");
            connection.setCatalog("SHOP");
            connection.setSchema("s");
            assertThat(connection.getCatalog() + "." + connection.getSchema()).isEqualTo("shop.s");
            assertThatThrownBy(() -> connection.setCatalog("none"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("3D000"));
        }
    }

    private static List<String> texts(ResultSet rows, int column) throws SQLException {
        var texts = new ArrayList<String>();
        while (rows.next()) {
            texts.add(rows.getString(column));
        }
        return texts;
    }
}
