package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    private static final String AWKWARD = """
            SELECT * FROM (VALUES (1.50, 'a,"é"', DATE '2024-02-29'), (-20.00, '', NULL), (NULL, 'x' || chr(10) || chr(27), NULL))
            AS t(price, label, day)""";

    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {}

    private static Run sheaf(String... arguments) {
        return piped("", arguments);
    }

    private static Run piped(String input, String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Main.run(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, arguments);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private static Run success(String out) {
        return new Run(0, out, "");
    }

    private static void assertFails(Run run, int status, String message) {
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(message).doesNotContain("\tat ");
    }

    @Test
    void readsAPipeInTheFormatThatItStartsAs() {
        String twice =
                "SELECT sum(a) AS n FROM '/dev/stdin'; SET threads = 1; SELECT count(*) AS n FROM read_%s('/dev/stdin')";
        assertThat(piped("a;b\n1;x\n2;y\n", "--format", "csv", "-c", twice.formatted("csv")))
                .isEqualTo(success("n\n3\nn\n2\n"));
        assertThat(piped(" [{\"a\": 1}, {\"a\": 2}]", "--format", "csv", "-c", twice.formatted("json")))
                .isEqualTo(success("n\n3\nn\n2\n"));
        assertFails(piped("FROM '/dev/stdin'"), 1, "the statements come from it");
        assertFails(
                piped("a\n1\n", "--set", "max_temp_directory_size=2", "-c", "FROM '/dev/stdin'"),
                1,
                "more than max_temp_directory_size");
        assertFails(piped("a\n1\n", "--set", "allowed_paths=", "-c", "FROM '/dev/stdin'"), 1, "outside allowed_paths");
    }

    @Test
    void aScriptReadsOthersAndSendsRowsToFiles(@TempDir Path files) throws IOException {
        Files.writeString(
                files.resolve("inner one.sql"),
                ".once @/once.csv\nCREATE TABLE t AS SELECT '\n.quit\n' AS a;\nFROM t".replace("@", files.toString()));
        String script = """
                .read '@/inner one.sql'
                .mode json
                .output @/all.txt
                SELECT 1 AS a; SELECT 2 AS a;
                .output
                SET TimeZone = 'Asia/Tokyo';
                SELECT to_timestamp(0) AS a;
                .once @/once.csv
                SELECT 1 +;
                """;
        Run run = piped(script.replace("@", files.toString()));
        assertThat(run.out()).isEqualTo("[{\"a\":\"1970-01-01 09:00:00+09\"}]\n");
        assertThat(run.err()).contains("line 9");
        assertThat(files.resolve("once.csv")).hasContent("a\n\"\n.quit\n\"\n");
        assertThat(files.resolve("all.txt")).hasContent("[{\"a\":1}]\n[{\"a\":2}]\n");

        assertFails(sheaf("-c", ".once " + files.resolve("once.csv"), "-c", "SELECT 1 / 0"), 1, "Division by zero");
        assertThat(files.resolve("once.csv")).content().startsWith("a\n");
        Path loop = Files.writeString(files.resolve("loop.sql"), ".read " + files.resolve("loop.sql"));
        assertFails(sheaf("-f", loop.toString()), 1, "more than 32 deep");
    }

    @Test
    void alignsATableAndEscapesControlCharacters() {
        assertThat(sheaf("-c", AWKWARD)).isEqualTo(success("""
                 price | label   | day
                -------+---------+-----------
                  1.50 | a,"é"   | 2024-02-29
                -20.00 |         | NULL
                  NULL | x\\n\\x1B | NULL

                """));
    }

    @Test
    void explainsEachRunOfQueriesAsOneBatchAndRunsTheOtherStatements() {
        String script = "CREATE TABLE t AS SELECT 1 AS a; SELECT a FROM t; SELECT 1 / (a - 1) FROM t;"
                + "INSERT INTO t VALUES (2); SELECT max(a) FROM t";
        assertThat(sheaf("--explain", "-c", script).out())
                .containsOnlyOnce("Query 2")
                .doesNotContain("Query 3");
        assertThat(sheaf("--explain=mermaid", "-c", script).out().split("\n\n"))
                .hasSize(2)
                .allMatch(diagram -> diagram.startsWith("flowchart"));
        assertFails(sheaf("--explain=analyze", "-c", script), 1, "Division by zero");
        assertFails(sheaf("--explain=svg", "-c", script), 2, "svg");
    }

    @Test
    void keepsTablesInAFolderButNotThoseOfItsDataOption() throws IOException {
        String database = folder.resolve("db").toString();
        String data = Files.createDirectory(folder.resolve("in")).toString();
        Files.writeString(Path.of(data, "numbers.csv"), "n\n7\n");
        assertThat(sheaf(database, "--data", data, "-c", "CREATE TABLE t AS FROM numbers"))
                .isEqualTo(success(""));
        assertThat(piped("FROM t; SHOW TABLES", "--format", "csv", database)).isEqualTo(success("n\n7\nname\nt\n"));
        assertFails(sheaf(data, "-c", "SELECT 1"), 1, "no catalog.db");
    }

    @Test
    void plainScriptsRunAsTheyDoBesideOtherOptions() {
        for (String sql : new String[] {"SELECT a FROM t", "SELECT b FROM t", "", "-- note\nFROM t"}) {
            String create = "CREATE TABLE t AS SELECT '${user.home}' AS a";

            assertThat(sheaf("-c", create, "-c", sql)).isEqualTo(sheaf("--format=table", "-c", create, "-c", sql));
        }
        assertFails(sheaf("-c", "SELECT 1", "-c"), 2, "tpch");
    }

    @Test
    void csvTellsNullFromTheEmptyString() {
        assertThat(sheaf("--format", "csv", "-c", AWKWARD))
                .isEqualTo(success("price,label,day\n1.50,\"a,\"\"é\"\"\",2024-02-29\n-20.00,\"\",\n,\"x\n\033\",\n"));
    }

    @Test
    void jsonKeepsDigitsAndRepeatedNames() {
        String script = "SELECT 12345678901234567890.10 AS n, 'NaN'::DOUBLE AS n, '\"' AS s, NULL AS z, true AS b;"
                + "SELECT * FROM (VALUES (1), (2)) AS t(i); SELECT 1 WHERE false";
        assertThat(sheaf("--format", "JSON", "-c", script)).isEqualTo(success("""
                [{"n":12345678901234567890.10,"n_1":"NaN","s":"\\"","z":null,"b":true}]
                [{"i":1},
                {"i":2}]
                []
                """));
    }

    @Test
    void jsonNestsListsStructsAndMaps() {
        assertThat(sheaf(
                        "--format", "JSON", "-c", "SELECT [{'day': DATE '2024-02-29', 'm': MAP {1: 0.50}}, NULL] AS l"))
                .isEqualTo(success("""
                        [{"l":[{"day":"2024-02-29","m":{"1":0.50}},null]}]
                        """));
    }

    @Test
    void runsCommandsAndFilesInTheirOrderAndPrintsOnlyRows() throws IOException {
        Path file = Files.writeString(folder.resolve("fill.sql"), "\uFEFFINSERT INTO t VALUES (7); -- done");
        assertThat(sheaf(
                        "--format=csv",
                        "-c",
                        "CREATE TABLE t (i INTEGER)",
                        "-f",
                        file.toString(),
                        "-c",
                        "SELECT * FROM t"))
                .isEqualTo(success("i\n7\n"));
    }

    @Test
    void readsAScriptFromStandardInput() {
        assertThat(piped("SELECT 'ü' AS u", "--format", "csv")).isEqualTo(success("u\nü\n"));
    }

    @Test
    void makesTablesOfFilesAndSubfolders() throws IOException {
        Files.createDirectory(folder.resolve("parts"));
        Files.writeString(folder.resolve("README.md"), "Not a table");
        Files.writeString(folder.resolve("_SUCCESS"), "");
        for (String name : new String[] {"single", "parts/a", "parts/b"}) {
            assertThat(sheaf("-c", "COPY (SELECT 2 AS i) TO '" + folder.resolve(name + ".parquet") + "'"))
                    .isEqualTo(success(""));
        }

        Run run = sheaf(
                "--data",
                folder.toString(),
                "--format",
                "csv",
                "-c",
                "SELECT count(*) AS n FROM single JOIN parts USING (i)");
        assertThat(run.out()).isEqualTo("n\n2\n");
        assertThat(run.err()).startsWith("Warning: skipped README.md").hasLineCount(1);
    }

    @Test
    void aFailureKeepsEarlierResultsAndStopsTheScript() {
        Run run = sheaf(
                "--format",
                "csv",
                "-c",
                "SELECT 1 AS a; SELECT 1 / (i - i) AS b FROM generate_series(1, 2) AS t(i); SELECT 3 AS c");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("a\n1\n");
        assertThat(run.err()).startsWith("Error: ").contains("zero").hasLineCount(1);
    }

    @Test
    void mistakesGetAMessageAndNoStackTrace() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.sql"), "SELECT 'é'", ISO_8859_1);
        assertFails(sheaf("-c", "SELECT (1"), 1, "^");
        assertFails(sheaf("-f", "absent.sql"), 1, "absent.sql");
        assertFails(sheaf("-f", latin.toString()), 1, "not UTF-8");
        assertFails(sheaf("--data", latin.toString(), "-c", "SELECT 1"), 1, "not a folder");
        assertFails(sheaf("--set", "threads=many", "-c", "SELECT 1"), 1, "threads");
        assertFails(sheaf("--format", "xml", "-c", "SELECT 1"), 2, "xml");
        assertFails(sheaf("tpch", "--sf", "0"), 1, "scale factor");
        assertFails(sheaf("tpch", "--query", "23"), 1, "1 to 22");
    }

    @Test
    void aFailedWriteIsAFailure() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        var err = new ByteArrayOutputStream();
        assertThat(Main.run(InputStream.nullInputStream(), closed, err, "-c", "SELECT 1"))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("Stream closed");
    }

    @Test
    void helpNamesEveryOption() {
        assertThat(sheaf("--help").out()).contains("-c", "-f", "--data", "--set", "--format", "tpch", "classpath");
        assertThat(sheaf("tpch", "--help").out()).contains("--sf", "--dir", "--runs", "--query", "--set");
    }

    @Test
    void tpchGeneratesOnceThenTimesAndChecks() {
        String[] arguments = {"tpch", "--sf", "0.01", "--query", "1,6", "--dir", folder.toString()};
        Run first = sheaf(arguments);
        assertThat(first.status()).isZero();
        assertThat(first.err()).contains("Generating", "50%", "100%");
        assertThat(first.out())
                .containsPattern("Q1 +4 +[0-9.]+ +[0-9.]+\nQ6 +1 ")
                .contains("2 of 2 answers match");
        assertThat(sheaf(arguments).err()).isEmpty();
    }

    @Test
    void exportsABatchAsASubstraitPlanAndRunsIt() throws IOException {
        String data = Files.createDirectory(folder.resolve("data")).toString();
        assertThat(sheaf("-c", "COPY (FROM (VALUES (1), (2)) AS t(k)) TO '" + data + "/t.parquet'"))
                .isEqualTo(success(""));
        String script = """
                CREATE VIEW v AS FROM t;
                SELECT k FROM v WHERE EXISTS (FROM t AS i WHERE i.k > v.k); SELECT sum(k) AS total FROM t""";
        String binary = folder.resolve("plan.bin").toString();
        String json = folder.resolve("plan.json").toString();

        assertFails(sheaf("substrait", "export", "--data", data, "-c", script, "-o", json), 1, "JSON would lose");
        assertThat(Path.of(json)).doesNotExist();
        assertThat(sheaf("substrait", "export", "--data", data, "-c", script, "-o", json, "--steps-out"))
                .isEqualTo(success(""));
        assertThat(sheaf("substrait", "export", "--data", data, "-c", script, "-o", binary))
                .isEqualTo(success(""));
        for (String plan : new String[] {binary, json}) {
            assertThat(sheaf("substrait", "run", plan, "--data", data, "--format", "CSV"))
                    .isEqualTo(success("k\n1\ntotal\n3\n"));
        }
        assertFails(sheaf("substrait", "run", binary), 1, "Unknown table");
    }

    @Test
    void refusesBadSubstraitCommands() {
        String plan = folder.resolve("plan").toString();
        assertFails(sheaf("substrait"), 2, "Missing required subcommand");
        assertFails(sheaf("substrait", "run", plan), 1, "Cannot read " + plan);
        assertFails(sheaf("substrait", "export", "-c", "SELECT 1; SET threads = 1", "-o", plan), 1, "SET threads");
        assertFails(sheaf("substrait", "export", "-c", "SET threads = 1", "-o", plan), 1, "at least one query");
    }

    @Test
    void runsPromqlQueriesAsOneBatch() throws IOException {
        String data = Files.createDirectory(folder.resolve("metrics")).toString();
        String samples =
                "SELECT TIMESTAMP '2026-01-01' + i * INTERVAL '1 minute' AS ts, 'a' AS job, i AS value FROM range(9) AS t(i)";
        assertThat(sheaf("-c", "COPY (" + samples + ") TO '" + data + "/m.parquet'"))
                .isEqualTo(success(""));

        assertThat(sheaf(
                        "promql",
                        "--data",
                        data,
                        "--format=csv",
                        "--time=2026-01-01T01:03:30+01:00",
                        "--",
                        "m",
                        "-sum(m)"))
                .isEqualTo(success(
                        "__name__,job,ts,value\nm,a,2026-01-01 00:03:30,3.0\nts,value\n2026-01-01 00:03:30,-3.0\n"));
        assertThat(sheaf(
                        "promql",
                        "-c",
                        "CREATE VIEW v AS " + samples,
                        "--format=csv",
                        "--start=1767225600",
                        "--end=2026-01-01 00:03",
                        "--step=1m30s",
                        "sum(v)"))
                .isEqualTo(success(
                        "ts,value\n2026-01-01 00:00:00,0.0\n2026-01-01 00:01:30,1.0\n2026-01-01 00:03:00,3.0\n"));
        assertThat(sheaf("promql", "--data", data, "--set=sharing=always", "--explain", "rate(m[1m])", "rate(m[5m])")
                        .out())
                .containsOnlyOnce("ParquetScanExec");

        assertThat(sheaf("promql", "1", "--explain").out()).contains("Exec");
        assertThat(sheaf("promql", "--explain", "mermaid", "1").out()).startsWith("flowchart");

        assertFails(sheaf("promql", "--explain=svg", "1"), 2, "svg");
        assertFails(sheaf("promql", "sum("), 1, "PromQL syntax error");
        assertFails(sheaf("promql", "--time=noon", "m"), 1, "noon");
        assertFails(sheaf("promql", "--start=0", "m"), 2, "--end");
        assertFails(sheaf("promql", "--time=0", "--start=0", "--end=1", "--step=1", "m"), 2, "mutually exclusive");
    }
}
