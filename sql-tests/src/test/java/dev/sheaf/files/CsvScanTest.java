package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of several chunks, and tables of several files. */
class CsvScanTest extends FilesFixture {
    private static final int ROWS = 40_000;

    /** Nearly every line break is inside quotes, and what follows it looks like a row. */
    private static final String NOTE = "\"a\n1,2,\"\"x\"\"\r\n3,4,y\n5,6\"\"\"";

    private static String large(String lastRow) {
        var text = new StringBuilder("id,size,note\r\n");
        for (int id = 1; id <= ROWS; id++) {
            text.append(id).append(",12\" pipe,").append(NOTE).append("\r\n");
        }
        return text.append(lastRow).toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "gzip", "utf-16"})
    void chunksEndOnlyBetweenRowsAndKeepTheirOrder(String form) throws IOException {
        String text = large("");
        write(
                "t.csv",
                switch (form) {
                    case "gzip" -> gzip(text);
                    case "utf-16" -> text.getBytes(StandardCharsets.UTF_16);
                    default -> text.getBytes(StandardCharsets.UTF_8);
                });
        run("SET threads = 4");

        assertThat(
                        rows(
                                "SELECT count(id), sum(id), count(DISTINCT size), count(DISTINCT note), max(note) FROM '@/t.csv'"))
                .isEqualTo("40000|800020000|1|1|a\n1,2,\"x\"\r\n3,4,y\n5,6\"");
        assertThat(rows("SELECT id FROM '@/t.csv' WHERE id % 10000 = 0")).isEqualTo("10000 / 20000 / 30000 / 40000");
        assertThat(rows("SELECT id FROM '@/t.csv' LIMIT 1")).isEqualTo("1");
    }

    @Test
    void theLastRowCanChangeAType() {
        write("t.csv", large("0.5,é,x"));
        assertThat(rows("SELECT sum(id), max(size) FROM '@/t.csv'")).isEqualTo("800020000.5|é");
    }

    @Test
    void aLateByteOfAnotherEncodingIsNamedByItsLine() {
        write("t.csv", large("0.5,é,x").getBytes(StandardCharsets.ISO_8859_1));
        assertFails("FROM '@/t.csv'").message().containsPattern("line " + (4 * ROWS + 2) + ": .*encoding");
    }

    @Test
    void aLateFaultIsNamedByItsLine() {
        write("t.csv", large("1,2"));
        assertFails("FROM '@/t.csv'").hasMessageContaining("line " + (4 * ROWS + 2) + ": expected 3 columns");
    }

    @Test
    void aRowMayBeLongerThanAChunkButNotThanTheLimit() {
        write("t.csv", "id,note\n1,\"" + "x\n".repeat(1_500_000) + "\"\n2,y\n");
        assertFails("FROM '@/t.csv'").message().containsPattern("line 2: .*max_line_size");
        assertThat(rows("SELECT id, length(note) FROM read_csv('@/t.csv', max_line_size = 4000000)"))
                .isEqualTo("1|3000000 / 2|1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 12, 25, 33})
    void aGzipFileThatIsCutAnywhereIsAnError(int missing) throws IOException {
        byte[] whole = gzip("id,town\n1,Lyon\n");
        write("t.csv.gz", Arrays.copyOf(whole, whole.length - missing));
        assertFails("SELECT count(*) FROM '@/t.csv.gz'").message().containsPattern("t.csv.gz.*ends early");
    }

    @Test
    void filesMergeByNameEachInItsOwnDialect() throws IOException {
        write("1.csv", "id,amount,sold,code\n1,2,13/04/2025,7\n");
        write("2.csv.gz", gzip("AMOUNT;id;sold;code;town\n2,5;2;03/04/2025;x;Lyon\n"));
        write("3.csv", "");
        write("4.csv", "id,amount\n");

        assertThat(columns("FROM '@/'")).isEqualTo("id BIGINT, amount DOUBLE, sold DATE, code VARCHAR, town VARCHAR");
        assertThat(rows("FROM '@/'")).isEqualTo("1|2.0|2025-04-13|7|NULL / 2|2.5|2025-04-03|x|Lyon");
    }

    @Test
    void aChangedFileIsSurveyedAgain() {
        write("t.txt", "a\n1\n");
        assertFails("FROM '@/t.txt'").hasMessageContaining("read_csv");
        run("CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '@/t.txt'");
        assertThat(columns("FROM t")).isEqualTo("a BIGINT");
        write("t.txt", "a\n1\nx\n");
        assertThat(rows("FROM t")).isEqualTo("1 / x");
    }

    @Test
    void aFolderOfTwoFormatsIsNotGuessedAt() {
        run("COPY (SELECT 1 AS a) TO '@/1.csv'; COPY (SELECT 2 AS a) TO '@/2.parquet'");
        assertFails("FROM '@/'").message().containsPattern("2.parquet.*one format");
    }
}
