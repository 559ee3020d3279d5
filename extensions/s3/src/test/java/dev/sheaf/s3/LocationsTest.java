package dev.sheaf.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest extends StoreFixture {
    private static final String PARTS = "(SELECT i, i % 3 AS k FROM range(9) t(i))";

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "csv.gz", "jsonl", "arrow", "xlsx"})
    void everyFormatIsWrittenAndReadInAStoreAndReadOnTheWeb(String extension) {
        String name = "n." + extension;
        run("COPY " + NUMBERS + " TO '~/" + name + "'");
        run("COPY " + NUMBERS + " TO 's3://public/" + prefix + name + "'");
        for (String location : List.of("~/" + name, "^/" + name, "^/" + name + "?note=1")) {
            assertThat(rows(total(location).replace("sum(i)", "sum(i::BIGINT)")))
                    .isEqualTo(TOTAL);
        }
        assertThat(store.openUploads(prefix)).isEmpty();
    }

    @Test
    void orcIsReadFromACopyThatGoesWithTheDatabase() throws IOException {
        Path orc = Path.of("../../sql-tests/src/test/resources/slt/files/data/orders 100%.orc");
        store.put(SeaweedFs.BUCKET, prefix + "o.orc", Files.readAllBytes(orc));
        run("SET temp_directory = '@/temp'");
        assertThat(rows("FROM '~/o.orc'")).isNotEmpty().isEqualTo(rows("FROM '" + orc + "'"));
        session.close();
        assertThat(folder.resolve("temp")).isEmptyDirectory();
    }

    @Test
    void anIntervalColumnAndAnEmptyFileAreWritten() {
        run("COPY (SELECT INTERVAL 3 DAY AS d) TO '~/d.parquet'; COPY (SELECT 1 AS n WHERE false) TO '~/none.jsonl'");
        assertThat(rows("SELECT d = INTERVAL 3 DAY FROM '~/d.parquet'")).isEqualTo("true");
        assertThat(store.keys(prefix)).containsExactly("d.parquet", "none.jsonl");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t               | 1 2 3 4
            t/              | 1 2 3 4
            t/*.csv         | 1 2
            t/**/*.csv      | 1 2 3 4
            t/**            | 1 2 3 4
            t/s*            | 3 4
            t/[!a]*.csv     | 2
            t/{a,z}.csv     | 1
            t/?.csv         | 1
            t/_hidden/*.csv | 5
            t*/a.csv        | 1 6
            t/b +é&%41.csv  | 2
            t/sub/[x].csv   | 3
            """)
    void aGlobMatchesAsOnDisk(String glob, String expected) {
        List<String> names = List.of(
                "t/a.csv", "t/b +é&%41.csv", "t/sub/[x].csv", "t/sub/deep/d.csv", "t/_hidden/e.csv", "t2/a.csv");
        for (int i = 0; i < names.size(); i++) {
            put(names.get(i), "n\n" + (i + 1) + "\n");
        }
        put("t/_SUCCESS", "");
        assertThat(rows("SELECT n FROM read_csv('~/" + glob + "') ORDER BY n")).isEqualTo(expected.replace(" ", " / "));
    }

    @Test
    void aGlobIsListedByItsFixedStart() {
        put("logs/2025-01.csv", "n\n1\n");
        assertThat(rows("SELECT filename FROM read_csv('~/logs/2025-*.csv', filename = true)"))
                .isEqualTo(lake + "logs/2025-01.csv");
        assertThat(requests("list-type"))
                .filteredOn(line -> !line.contains("delimiter"))
                .isNotEmpty()
                .allMatch(line -> line.contains("logs%2F2025-"));
    }

    @Test
    void whatIsMissingOrInvalidIsNamed() {
        assertFails("FROM '~/no.csv'").hasMessage("Cannot read '" + lake + "no.csv': no files were found there");
        assertFails("FROM 's3://no-such-bucket/a.csv'").hasMessageContaining("NoSuchBucket");
        assertFails("FROM '^/no.csv?signature=hidden'")
                .hasMessage("Cannot read '" + web + "no.csv': no such file (404)");
        assertFails("FROM '~/[a.csv'").hasMessageContaining("not a valid glob");
        assertFails("FROM 'vault://b/a.csv'").hasMessageContaining("vault:// is not supported");
        assertFails("COPY (SELECT 1) TO '^/a.csv'").hasMessageContaining("http:// can only be read");
        assertFails("COPY (SELECT 1) TO '~/'").hasMessageContaining("it is a folder");
    }

    @Test
    void partitionsAreWrittenAndPruned() {
        run("COPY " + PARTS + " TO '~/p' (FORMAT parquet, PARTITION_BY k)");
        assertThat(store.keys(prefix + "p/"))
                .containsExactly("k=0/data_0.parquet", "k=1/data_0.parquet", "k=2/data_0.parquet");
        proxy.clear();
        assertThat(rows("SELECT count(*) FROM '~/p' WHERE k = 1")).isEqualTo("3");
        assertThat(requests("k%3D[02]")).isEmpty();
        assertThat(rows("SELECT k, sum(i) FROM '~/p/*/*.parquet' GROUP BY k ORDER BY k"))
                .isEqualTo("0|9 / 1|12 / 2|15");
    }

    @ParameterizedTest
    @CsvSource({"APPEND, 136", "OVERWRITE_OR_IGNORE, 124", "OVERWRITE, 100"})
    void partitionedOutputKeepsWhatItsModeSays(String mode, String sum) {
        String copy = "COPY (SELECT 100 AS i, 1 AS k) TO '~/p' (FORMAT csv, PARTITION_BY k";
        run("COPY " + PARTS + " TO '~/p' (FORMAT csv, PARTITION_BY k)");
        assertFails(copy + ")").hasMessageContaining("the folder is not empty");
        run(copy + ", " + mode + ")");
        assertThat(rows("SELECT sum(i) FROM '~/p'")).isEqualTo(sum);
    }

    @Test
    void overwritingSparesAFolderOfOtherThings() {
        put("p/notes.txt", "mine");
        assertFails("COPY " + PARTS + " TO '~/p' (PARTITION_BY k, OVERWRITE)").hasMessageContaining("holds notes.txt");
        assertThat(store.keys(prefix)).containsExactly("p/notes.txt");
    }

    @Test
    void anExternalTableStartsEmptyAndTakesRows() {
        run("CREATE EXTERNAL TABLE e (i BIGINT) STORED AS PARQUET LOCATION '~/e/'");
        assertThat(rows("SELECT count(*) FROM e")).isEqualTo("0");
        run("INSERT INTO e VALUES (1); INSERT INTO e VALUES (2)");
        run("CREATE TABLE copied (i BIGINT); COPY copied FROM '~/e/*.parquet'");
        assertThat(rows("SELECT sum(i) FROM (FROM e UNION ALL FROM copied)")).isEqualTo("6");
    }

    @Test
    void aDeltaTableIsReadByItsLogAndNeverAsPlainFiles() {
        run(
                "COPY (SELECT 1::BIGINT AS i) TO '~/d/live.parquet'; COPY (SELECT 2::BIGINT AS i) TO '~/d/k=1/dead.parquet'");
        put("d/_delta_log/00000000000000000000.json", deltaLog("live.parquet"));
        assertThat(rows("FROM '~/d'")).isEqualTo("1");
        for (String statement : List.of(
                "FROM '~/d/*.parquet'",
                "FROM '~/d/l*.parquet'",
                "FROM '~/d/k=1/*.parquet'",
                "COPY (SELECT 1) TO '~/d/new.parquet'",
                "COPY " + PARTS + " TO '~/d' (PARTITION_BY k, APPEND)")) {
            assertFails(statement).hasMessageContaining("is a Delta table");
        }
    }

    @Test
    void anAttachedCatalogHasItsWarehouseInAStore() {
        run("ATTACH 'jdbc:sqlite:" + folder.resolve("lake.db")
                + "' AS lake (WAREHOUSE '~/house'); CREATE SCHEMA lake.s;"
                + " CREATE TABLE lake.s.t AS FROM range(4) r(i); DELETE FROM lake.s.t WHERE i = 1; OPTIMIZE lake.s.t");
        assertThat(rows("SELECT sum(i) FROM lake.s.t")).isEqualTo("5");
        assertThat(store.keys(prefix)).anyMatch(key -> key.endsWith(".metadata.json"));
    }

    @Test
    void theApiTakesUrls() {
        session.sql("FROM " + PARTS).write(lake + "p", Map.of("partition_by", "k", "format", "parquet"));
        session.register("p", lake + "p");
        assertThat(rows("SELECT sum(i) FROM p WHERE k = 2")).isEqualTo("15");
    }

    @Test
    void aDeltaLogOnTheWebIsFollowedWithoutAListing() {
        String table = "s3://public/" + prefix + "d/";
        run("COPY (SELECT 1::BIGINT AS i) TO '%1$sa.parquet'; COPY (SELECT 2::BIGINT AS i) TO '%1$sb%%3A.parquet'"
                .formatted(table));
        publish("d/_delta_log/00000000000000000000.json", deltaLog("a.parquet"));
        publish("d/_delta_log/00000000000000000001.json", deltaLog("b%253A.parquet"));
        assertThat(rows("SELECT sum(i) FROM delta_scan('^/d')")).isEqualTo("3");

        // A checkpoint stands for the commits up to its own.
        String checkpoint = "00000000000000000005.checkpoint." + UUID.randomUUID() + ".json";
        publish("d/_delta_log/" + checkpoint, deltaLog("b%253A.parquet"));
        publish("d/_delta_log/_last_checkpoint", "{\"version\":5,\"v2Checkpoint\":{\"path\":\"" + checkpoint + "\"}}");
        assertThat(rows("SELECT sum(i) FROM delta_scan('^/d')")).isEqualTo("2");

        proxy.inject("", FaultProxy.ALWAYS, exchange -> exchange.answer(HttpMessage.response(200, "<html>")));
        assertFails("FROM delta_scan('^/d')").hasMessageContaining("answers for any name");
    }

    @Test
    void anIcebergTableOnTheWebIsFoundFromItsHint() throws IOException {
        try (Database database = Sheaf.database(folder);
                Session shop = database.connect()) {
            shop.execute("CREATE TABLE t AS SELECT 1 AS i; INSERT INTO t VALUES (2)");
        }
        try (Stream<Path> files = Files.walk(folder.resolve("tables"))) {
            List<Path> versions = files.filter(file -> file.toString().endsWith(".metadata.json"))
                    .sorted()
                    .toList();
            store.putAll(
                    SeaweedFs.PUBLIC,
                    prefix + "t/",
                    versions.getFirst().getParent().getParent());
            for (int i = 0; i < versions.size(); i++) {
                publish("t/metadata/v" + (i + 1) + ".metadata.json", Files.readString(versions.get(i)));
            }
        }
        assertFails("FROM iceberg_scan('^/t')").hasMessageContaining("Name the current one");
        publish("t/metadata/version-hint.text", "1");
        run("SET allowed_paths = '^/t'");
        assertThat(rows("SELECT sum(i) FROM iceberg_scan('^/t')")).isEqualTo("3");
    }

    @Test
    void aDatabaseKeepsItsTablesInAStoreAsIcebergTables() {
        try (Database database = Sheaf.database(folder.resolve("shop"));
                Session shop = database.connect()) {
            shop.execute(resolve(createSecret + "; SET data_location = '~/shop'; CREATE TABLE t AS FROM " + PARTS
                    + "; DELETE FROM t WHERE k = 0"));
            List<String> committed = store.keys(prefix);
            shop.execute("BEGIN; INSERT INTO t VALUES (100, 1); ROLLBACK");
            await(() -> store.keys(prefix).equals(committed));
        }
        assertThat(folder.resolve("shop/tables")).doesNotExist();
        try (Database database = Sheaf.database(folder.resolve("shop"));
                Session shop = database.connect()) {
            shop.execute(createSecret + "; UPDATE t SET i = 0 WHERE i = 8");
            assertThat(rows(shop, "SELECT sum(i) FROM t")).isEqualTo("19");

            // The keys change, and the old ones stop working.
            try (var next = new FaultProxy(store.port())) {
                shop.execute("CREATE OR REPLACE SECRET owner " + SeaweedFs.secret(next.port()));
                proxy.clear();
                assertThat(rows(shop, "SELECT sum(i), sum(k) FROM t")).isEqualTo("19|9");
                assertThat(proxy.requests()).isEmpty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        String table = store.keys(prefix).getFirst().replaceFirst("/data/.*", "");
        assertThat(rows("SELECT sum(i) FROM '~/" + table + "'")).isEqualTo("19");
        assertFails("FROM '~/" + table + "/data/*.parquet'").hasMessageContaining("is an Iceberg table");
    }
}
