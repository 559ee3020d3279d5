package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.database.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The session may use {@code in}. Beside it lie {@code out}, and {@code inner}, whose name starts as that of {@code in}. */
class AllowedPathsTest extends FilesFixture {
    private static final String REFUSED = "leads outside allowed_paths";

    @BeforeEach
    void layOutFiles() throws IOException {
        write("in/own.csv", "n\n1\n");
        write("in/sub/more.csv", "n\n2\n");
        write("inner/secret.csv", "n\n8\n");
        write("out/secret.csv", "n\n9\n");
        Files.createDirectory(folder.resolve("in/links"));
        link("in/links/folder", "../../out");
        link("in/links/file.csv", folder.resolve("out/secret.csv").toString());
        link("in/links/dangling.csv", "../../out/new.csv");
        link("in/near.csv", "sub/more.csv");
    }

    private void link(String name, String destination) throws IOException {
        Files.createSymbolicLink(folder.resolve(name), Path.of(destination));
    }

    private void confine() {
        run("SET allowed_paths = '@/in'");
    }

    private List<String> filesOutside() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> !path.startsWith(folder.resolve("in")))
                    .map(path -> path + " "
                            + (Files.isRegularFile(path) ? path.toFile().length() : 0))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void readsAndWritesWithin() throws IOException {
        link("in/links/back", "../sub");
        confine();

        assertThat(rows("FROM '@/in/own.csv'")).isEqualTo("1");
        assertThat(rows("FROM '@/in/sub/../../in/./own.csv'")).isEqualTo("1");
        assertThat(rows("FROM '@/in/*.csv' ORDER BY n")).isEqualTo("1 / 2");
        assertThat(rows("FROM '@/in/links/back'")).isEqualTo("2");
        run("COPY (SELECT 1 AS k, 2 AS v) TO '@/in/parts' (PARTITION_BY k); COPY (SELECT 3) TO '@/in/one.parquet'");
        assertThat(rows("SELECT k, v FROM '@/in/parts'")).isEqualTo("1|2");
        assertThat(rows("FROM '@/in/one.parquet'")).isEqualTo("3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out/secret.csv",
                "out",
                "inner/secret.csv",
                "in/../out/secret.csv",
                "in/nothing/../../out/secret.csv",
                "in/../out/../in/own.csv",
                "in/..",
                "in/links/folder",
                "in/links/folder/secret.csv",
                "in/links/folder/../in/own.csv",
                "in/links/folder/*.csv",
                "in/links/file.csv",
                "in/links/dangling.csv",
                "in/links",
                "in/links/*.csv",
                "in/links/*/secret.csv",
                "in/**/secret.csv",
                "in/*/../../out/secret.csv",
                "in/s*/../../*/secret.csv",
                "*/own.csv",
                "i[n]/own.csv",
                "{in,out}/*.csv",
                "**/*.csv",
                "out/*.csv",
                "out/[.csv"
            })
    void refusesAReadAlikeWhateverLiesOutside(String location) throws IOException {
        confine();
        String query = "FROM read_csv('@/" + location + "')";
        String refusal =
                assertFails(query).hasMessageContaining(REFUSED).actual().getMessage();

        Files.delete(folder.resolve("out/secret.csv"));
        Files.delete(folder.resolve("out"));
        Files.delete(folder.resolve("inner/secret.csv"));

        assertFails(query).hasMessage(refusal);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM '@/out/secret.csv'",
                "DESCRIBE '@/out/secret.csv'",
                "EXPLAIN FROM '@/out/secret.csv'",
                "FROM read_parquet('@/out/secret.csv')",
                "FROM glob('@/out/*')",
                "FROM glob('@/out/absent.csv')",
                "FROM parquet_metadata('@/out/secret.csv')",
                "FROM parquet_kv_metadata('@/out/secret.csv')",
                "FROM histogram('@/out/secret.csv', n)",
                "SUMMARIZE '@/out/secret.csv'",
                "FROM read_json('@/out/secret.csv')",
                "FROM read_orc('@/out/secret.csv')",
                "FROM read_arrow('@/out/secret.csv')",
                "FROM read_csv(['@/in/own.csv', '@/out/secret.csv'])",
                "CREATE EXTERNAL TABLE e STORED AS CSV LOCATION '@/out/secret.csv'",
                "CREATE EXTERNAL TABLE e (n INTEGER) STORED AS CSV LOCATION '@/out'",
                "CREATE TABLE t (n INTEGER); COPY t FROM '@/out/secret.csv'",
                "PREPARE p AS FROM read_csv($1); EXECUTE p('@/out/secret.csv')",
                "SET temp_directory = '@/out'",
                "SET temp_directory = '@/in/links/folder'"
            })
    void refusesEveryStatementThatNamesAPath(String script) {
        confine();

        assertFails(script).hasMessageContaining(REFUSED);
    }

    @Test
    void holdsForWhatWasDefinedAndCachedBefore() {
        run("""
                COPY (SELECT 9 AS n) TO '@/out/secret.parquet';
                CREATE VIEW v AS FROM '@/out/secret.parquet';
                CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '@/out/secret.parquet';
                PREPARE p AS SELECT count(*) FROM v; EXECUTE p""");
        session.register("r", folder.resolve("out/secret.csv"));
        DataFrame frame = session.table("v").cache();
        assertThat(frame.execute().toList()).hasSize(1);
        confine();

        for (String script : List.of("SELECT count(*) FROM v", "DESCRIBE e", "FROM r", "EXECUTE p")) {
            assertFails(script).hasMessageContaining(REFUSED);
        }
        assertThatThrownBy(() -> frame.execute().toList()).hasMessageContaining(REFUSED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out/new.csv",
                "out/secret.csv",
                "missing/new.parquet",
                "in/../new.json",
                "in/nothing/../../new.arrow",
                "in/links/folder/new.csv",
                "in/links/folder/../new",
                "in/links/folder",
                "in/links/file.csv",
                "in/links/dangling.csv"
            })
    void refusesAWriteAndLeavesNothing(String location) throws IOException {
        confine();
        List<String> before = filesOutside();

        String copy = "COPY (SELECT 1 AS k, 2 AS v) TO '@/" + location + "'";
        assertFails(copy).hasMessageContaining(REFUSED);
        assertFails(copy + " (PARTITION_BY k, OVERWRITE)").hasMessageContaining(REFUSED);
        assertThatThrownBy(() -> session.sql("SELECT 1").write(folder.resolve(location)))
                .hasMessageContaining(REFUSED);

        assertThat(filesOutside()).isEqualTo(before);
    }

    @Test
    void confinesTheFoldersOfStreams() throws IOException {
        String create = "CREATE STREAM %s (ts TIMESTAMP) LOCATION '@/%s'";
        String insert = "INSERT INTO %s VALUES (TIMESTAMP '2024-01-01')";
        run(create.formatted("older", "out/events"));
        run(insert.formatted("older"));
        confine();
        List<String> before = filesOutside();

        for (String location : List.of("out/new/deeper", "in/../new", "in/links/folder/new", "in/links")) {
            assertFails(create.formatted("s", location)).hasMessageContaining(REFUSED);
        }
        assertFails("FROM older").hasMessageContaining(REFUSED);
        assertFails(insert.formatted("older")).hasMessageContaining(REFUSED);
        run(create.formatted("s", "in/events"));
        run(insert.formatted("s"));

        assertThat(rows("SELECT count(*) FROM s")).isEqualTo("1");
        assertThat(filesOutside()).isEqualTo(before);
    }

    @Test
    void doesNotReplaceAnAllowedFolderItself() throws IOException {
        Files.createDirectory(folder.resolve("empty"));
        run("SET allowed_paths = '@/empty'");

        assertFails("COPY (SELECT 1 AS k, 2 AS v) TO '@/empty' (PARTITION_BY k)")
                .hasMessageContaining("itself one of allowed_paths");
    }

    @Test
    void theNativeReaderDoesNotDecodeANameIntoAnotherPath() {
        write("out/secret.json", "{\"n\": 9}\n");
        confine();

        run("COPY (SELECT 1 AS n) TO '@/in/%2E%2E%2Fout%2Fsecret.json'");

        assertThat(rows("FROM '@/in/%2E%2E%2Fout%2Fsecret.json'")).isEqualTo("1");
    }

    @Test
    void takesSeveralPathsAFileOrALinkOrNone() throws IOException {
        link("alias", "in/sub");
        session.set("allowed_paths", folder.resolve("alias") + ", " + folder.resolve("out/secret.csv"));
        assertThat(rows("FROM read_csv(['@/alias', '@/in/sub/*', '@/out/secret.csv']) ORDER BY n"))
                .isEqualTo("2 / 2 / 9");
        assertFails("FROM '@/in/own.csv'").hasMessageContaining(REFUSED);
        assertFails("FROM '@/out/*.csv'").hasMessageContaining(REFUSED);

        run("SET allowed_paths = ''");
        assertFails("FROM '@/alias'").hasMessageContaining(REFUSED);
        assertFails("SET allowed_paths = '@/missing'").hasMessageContaining("missing: no such file or folder");
        assertFails("SET allowed_paths = '@/in,'").hasMessageContaining("must be paths with commas");

        run("RESET allowed_paths");
        assertThat(rows("FROM '@/inner'")).isEqualTo("8");
    }

    @Test
    void followsARelativePathFromTheWorkingDirectory() throws IOException {
        Path relative = Path.of("").toRealPath().relativize(folder.toRealPath());
        session.set("allowed_paths", relative.resolve("in").toString());

        assertThat(rows("FROM '" + relative + "/in/o*.csv'")).isEqualTo("1");
        assertFails("FROM '" + relative + "/out/secret.csv'").hasMessageContaining(REFUSED);
    }

    @Test
    void reportsALoopOfLinks() throws IOException {
        link("in/a.csv", "b.csv");
        link("in/b.csv", "a.csv");
        confine();

        assertFails("FROM '@/in/a.csv'").hasMessageContaining("loop");
    }

    @Test
    void aLockFreezesEverySettingAndItself() {
        run("SET allowed_paths = '@/in'; SET temp_directory = '@/in/sub'; SET lock_configuration = true");

        for (Setting<?> setting : Setting.ALL) {
            assertFails("RESET " + setting.name()).hasMessageContaining("lock_configuration is on");
        }
        assertFails("SET lock_configuration = false").hasMessageContaining("lock_configuration is on");
        assertThatThrownBy(() -> session.set("allowed_paths", folder.toString()))
                .hasMessage("Cannot change allowed_paths: lock_configuration is on");
        assertFails("FROM '@/out'").hasMessageContaining(REFUSED);
    }

    @Test
    void aConnectionTakesTheLockLast() throws SQLException {
        var properties = new Properties();
        properties.setProperty("lock_configuration", "true");
        properties.setProperty("allowed_paths", folder.resolve("in").toString());
        properties.setProperty("temp_directory", folder.resolve("out").toString());
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:", properties);
                var statement = connection.createStatement()) {
            assertThatThrownBy(() -> statement.execute(resolve("FROM '@/out'"))).hasMessageContaining(REFUSED);
            assertThatThrownBy(() -> statement.execute("SET threads = 1")).hasMessageContaining("lock_configuration");
        }
    }
}
