package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HivePartitionTest extends FilesFixture {
    private void fourYears(String extension) {
        for (int year = 2021; year <= 2024; year++) {
            copy(
                    "SELECT i, {'a': i, 'b': -i} AS s FROM generate_series(1, " + (year - 2020) + ") t(i)",
                    "lake/yr=" + year + "/town=T" + year % 2 + "/part." + extension);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json", "arrow"})
    void everyFormatHasPartitionsAndPrunesThem(String extension) {
        fourYears(extension);
        String query = "SELECT yr, town, sum(i) FROM '@/lake' WHERE yr > 2022 GROUP BY ALL ORDER BY yr";
        assertThat(rows(query)).isEqualTo("2023|T1|6 / 2024|T0|10");
        assertThat(counters(query)).contains("files=4", "files_skipped=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            yr % 3 = 0 AND lower(town) LIKE '%0';       2; 3
            yr = 2021 OR i = 4;                         2; 0
            yr + i < 0 AND town = 'T1';                 0; 2
            (yr = 2021 AND i = 1) OR yr = 2022;         3; 2
            yr IN (SELECT 2020 + 3 * x FROM (VALUES (1), (9)) v(x)); 3; 3
            yr <> 2022 AND 1 / (yr - 2022) >= 1;        3; 3
            i > 2 AND 2 / (yr - 2022) = 2;              1; 2
            """)
    void filtersSkipFilesAndKeepTheirMeaning(String filter, int rows, int skipped) {
        fourYears("parquet");
        String query = "SELECT count(*) FROM '@/lake' WHERE " + filter;
        assertThat(rows(query)).isEqualTo(String.valueOf(rows));
        assertThat(counters(query)).contains("files_skipped=" + skipped);
    }

    @Test
    void aQueryOfPartitionColumnsReadsNoOtherPartition() {
        fourYears("parquet");
        run("CREATE EXTERNAL TABLE lake STORED AS PARQUET LOCATION '@/lake'");
        write("lake/yr=2021/town=T1/part.parquet", "not Parquet");
        for (String table : List.of("'@/lake'", "lake l", "read_parquet('@/lake/**', hive_partitioning = true)")) {
            String query = "SELECT town, count(*) FROM " + table
                    + " WHERE YR % 3 <> 2 OR yr = 2024 GROUP BY town ORDER BY town";
            assertThat(rows(query)).isEqualTo("T0|6 / T1|3");
            assertThat(counters(query)).contains("files=4", "files_skipped=1");
        }
        assertFails("SELECT count(*) FROM lake").hasMessageContaining("yr=2021");
    }

    /** What only another partition has, and its wider type, must not depend on the filter. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SELECT * FROM t WHERE k = 1;                                1.0|NULL|1
            SELECT k.* FROM t k WHERE k = 1;                            1.0|NULL|1
            FROM t WHERE k = 1;                                         1.0|NULL|1
            SELECT v / 2, more FROM t WHERE k = 1;                      0.5|NULL
            SELECT #1 FROM t WHERE k = 1;                               1.0
            SELECT k FROM t AS x(k, m, p) WHERE k = 2;                  2.0
            SELECT k AS v FROM t WHERE k = 1 AND v > 0 ORDER BY more;   1
            SELECT (SELECT more) FROM t WHERE k = 2;                    x
            SELECT count(*) FROM t NATURAL JOIN (SELECT 2 AS v);        1
            """)
    void everyOtherQuerySeesTheColumnsOfAllFiles(String query, String expected) {
        copy("SELECT 1 AS v", "t/k=1/a.parquet");
        copy("SELECT 2::DOUBLE AS v, 'x' AS more", "t/k=2/a.parquet");
        run("CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION '@/t'");
        assertThat(rows(query)).isEqualTo(expected);
    }

    @Test
    void readersOfOneScanGetTheirOwnPartitions() {
        fourYears("parquet");
        session.execute("SET sharing = always");
        assertThat(rows("""
                SELECT sum(i) FROM '@/lake' WHERE yr = 2022
                UNION ALL SELECT max(yr) FROM '@/lake' WHERE town = 'T1' AND i < 2 ORDER BY 1""")).isEqualTo("3 / 2023");
    }

    @Test
    void readsOnlyTheWantedFieldOfAStruct() {
        fourYears("parquet");
        String query = "SELECT s.b, town FROM '@/lake' WHERE yr = 2022 AND s.b < -1";
        assertThat(rows(query)).isEqualTo("-2|T0");
        assertThat(counters(query)).contains("s.b").doesNotContain("s.a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            10;                          9;                          (BIGINT, 9)
            01;                          12;                         (BIGINT, 1)
            01;                          1;                          (VARCHAR, 01)
            01234;                       90210;                      (VARCHAR, 01234)
            true;                        false;                      (BOOLEAN, false)
            True;                        NULL;                       (BOOLEAN, true)
            True;                        true;                       (VARCHAR, True)
            2024-01-05 24%3A00%3A00;     NULL;                       (VARCHAR, 2024-01-05 24:00:00)
            99999999999999999999;        1;                          (VARCHAR, 1)
            2024-02-29;                  __HIVE_DEFAULT_PARTITION__; (DATE, 2024-02-29)
            2023-02-29;                  2024-01-01;                 (VARCHAR, 2023-02-29)
            2024-01-05 10%3A00%3A00;     NULL;                       (TIMESTAMP, 2024-01-05 10:00:00)
            a+b%2Fc%3D%C3%A9;            z;                          (VARCHAR, a+b/c=é)
            100%;                        z%FF;                       (VARCHAR, 100%)
            __HIVE_DEFAULT_PARTITION__;  NULL;                       (VARCHAR, NULL)
            """)
    void unescapesAndTypesValues(String first, String second, String typeAndLeast) {
        copy("SELECT 1 AS i", "k=" + first + "/a.parquet");
        copy("SELECT 1 AS i", "k=" + second + "/a.parquet");
        assertThat(typeAndFirst("SELECT min(k) FROM '@/**/*.parquet'")).isEqualTo(typeAndLeast);
    }

    @Test
    void theWordNullIsTextWhereAnyKeyHasTheDefaultPartition() {
        copy("SELECT 1 AS i", "a=1/b=NULL/a.parquet");
        assertThat(rows("SELECT count(b) FROM '@/'")).isEqualTo("0");
        copy("SELECT 1 AS i", "a=__HIVE_DEFAULT_PARTITION__/b=2/a.parquet");
        assertThat(rows("SELECT count(a), count(b), max(b) FROM '@/'")).isEqualTo("1|2|NULL");
    }

    @Test
    void aKeyMayStartWithAnUnderscore() {
        copy("SELECT 1 AS i", "_day=3/a.parquet");
        copy("SELECT 2 AS i", "_day=3/_draft=1.parquet");
        copy("SELECT 4 AS i", "_temporary/_day=3/a.parquet");
        assertThat(rows("FROM '@/'")).isEqualTo("1|3");
        assertThat(rows("FROM '@/*/*.parquet'")).isEqualTo("1|3");
    }

    @Test
    void unevenKeysNeverTurnAValueIntoNull() {
        copy("SELECT 1 AS i, 5 AS k", "a.parquet");
        copy("SELECT 2 AS i", "k=6/a.parquet");
        assertFails("FROM '@/'").hasMessageContainingAll("k is also a stored column", "hive_partitioning = false");
        assertThat(rows("FROM read_parquet('@/', hive_partitioning = false)")).isEqualTo("1|5 / 2|NULL");
    }

    @Test
    void anEmptyFileGivesNoValue() {
        copy("SELECT 1 AS i", "k=1/a.parquet");
        copy("SELECT 1 AS i WHERE false", "k=2/a.parquet");
        assertThat(rows("SELECT max(k), count(k) FROM '@/'")).isEqualTo("1|1");
    }

    @Test
    void aPartitionReplacesAStoredColumnAndItsStatistics() {
        copy("SELECT 'stale' AS k, 1 AS i", "k=7/a.parquet");
        assertThat(rows("SELECT * FROM '@/' WHERE k = 7")).isEqualTo("7|1");
        assertThat(rows("SELECT * FROM read_parquet('@/', hive_partitioning = false)"))
                .isEqualTo("stale|1");
    }

    @Test
    void unevenKeysAreAnErrorOnlyIfPartitionsAreAskedFor() {
        copy("SELECT 1 AS i", "a=1/a.parquet");
        copy("SELECT 2 AS i", "b=1/b.parquet");
        assertThat(rows("SELECT * FROM '@/'")).isEqualTo("1 / 2");
        assertFails("SELECT * FROM read_parquet('@/', hive_partitioning = true)")
                .hasMessageContainingAll("b.parquet", "[b]", "[a]");
    }

    @Test
    void optionsNameTheFileAndSetTheTypes() {
        copy("SELECT 1 AS filename", "mon=01/yr=2024/a.parquet");
        assertThat(rows("SELECT * FROM read_parquet('@/', filename = 'origin')"))
                .isEqualTo("1|" + folder.resolve("mon=01/yr=2024/a.parquet") + "|1|2024");
        assertFails("SELECT * FROM read_parquet('@/', filename = true)").hasMessageContaining("second column");
        assertThat(typeAndFirst("SELECT yr FROM read_parquet('@/', hive_types_autocast = false)"))
                .isEqualTo("(VARCHAR, 2024)");
        assertThat(rows("SELECT mon + 1 FROM read_parquet('@/', hive_types = {'mon': 'TINYINT'})"))
                .isEqualTo("2");
        assertFails("SELECT * FROM read_parquet('@/', hive_types = {'yr': 'TINYINT'})")
                .hasMessageContainingAll("a.parquet", "yr=2024");
        assertFails("SELECT * FROM read_parquet('@/', hive_types = {'day': 'DATE'})")
                .hasMessageContaining("[mon, yr]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "json", "arrow"})
    void filesMergeByName(String extension) {
        copy("SELECT 1 AS a, 'x' AS b", "1." + extension);
        copy("SELECT 2.5::DOUBLE AS a", "2." + extension);
        assertThat(rows("SELECT b, a FROM '@/'")).isEqualTo("x|1.0 / NULL|2.5");
        assertFails("SELECT * FROM read_" + extension + "('@/', union_by_name = false)")
                .hasMessageContainingAll("2." + extension, "union_by_name");
    }

    private void copy(String query, String name) {
        write(name, "");
        run("COPY (" + query + ") TO '@/" + name + "'");
    }
}
