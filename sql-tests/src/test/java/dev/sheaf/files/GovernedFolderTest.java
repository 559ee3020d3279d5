package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder whose log says which files count is neither read as all its files nor written to. */
class GovernedFolderTest extends FilesFixture {
    private static final String ROW = "COPY (SELECT 1 AS k, 2 AS v) TO ";

    @BeforeEach
    void createTable() {
        write("all/t=1/data/k=1/a.csv", "v\n7\n");
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, Delta",
        "metadata/00001-5e0b8a3c.metadata.json, Iceberg",
        "metadata/v3.gz.metadata.json, Iceberg",
        ".hoodie/hoodie.properties, Hudi",
        "_spark_metadata/0, Spark streaming"
    })
    void isRefusedHoweverItIsReached(String log, String name) throws IOException {
        run("CREATE EXTERNAL TABLE older STORED AS CSV LOCATION '@/all/t=1'");
        write("all/t=1/" + log, "{}");
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("all/t=1/data/k=1"));

        for (String statement : List.of(
                "FROM '@/all/t=1'",
                "FROM '@/all'",
                "FROM '@/all/t=1/data'",
                "FROM '@/all/t=1/data/k=1/*.csv'",
                "FROM '@/*/t=1/data/k=1/a.csv'",
                "FROM read_csv(['@/all/**/*.csv'])",
                "FROM '@/link'",
                "FROM older",
                "CREATE EXTERNAL TABLE newer STORED AS CSV LOCATION '@/all/t=1/data'",
                "CREATE STREAM s (ts TIMESTAMP) LOCATION '@/all/t=1/stream'",
                ROW + "'@/all/t=1/new.csv'",
                ROW + "'@/link/a.csv'",
                ROW + "'@/all/t=1/data' (PARTITION_BY k, APPEND)",
                ROW + "'@/all/t=1/more' (PARTITION_BY k)",
                ROW + "'@/all' (PARTITION_BY k, OVERWRITE)")) {
            assertFails(statement).as(statement).hasMessageContainingAll(name, "t=1");
        }
        assertThat(rows("SELECT v FROM '@/all/t=1/data/k=1/a.csv'")).isEqualTo("7");
    }

    @Test
    void whatOnlyLiesNearALogIsRead() {
        write("all/t=1/metadata/notes.json", "{}");
        write("all/t=2/_delta_log/0.json", "{\"add\": 5}");
        write("all/t=2/a.parquet", "");
        assertThat(rows("SELECT v FROM '@/all/**/*.csv'")).isEqualTo("7");
        assertThat(rows("SELECT add FROM '@/all/t=2/_delta_log/*.json'")).isEqualTo("5");
    }
}
