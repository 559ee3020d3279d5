package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The first query on a large file runs on the types of its first rows, and must answer as if it had known them all. */
class GuessedTypesTest extends FilesFixture {
    private static final int ROWS = 9000;
    private static final String PADDING = "x".repeat(1000);

    private static final String CSV =
            lines("id,amount,day,note", id -> id + "," + (id % 7 == 6 ? "" : id % 7) + ",2024-01-02," + PADDING);

    private static final String JSON =
            lines("null", id -> "{\"id\": " + id + ", \"in\": {\"n\": " + id % 7 + "}, \"note\": \"" + PADDING + "\"}");

    private static String lines(String first, IntFunction<String> row) {
        return IntStream.range(0, ROWS).mapToObj(row).collect(Collectors.joining("\n", first + "\n", "\n"));
    }

    /** How often the queries on the file were started. */
    private int runs() {
        return Integer.parseInt(rows("SELECT count(*) FROM query_log() WHERE query LIKE '%/t' || '.%'"));
    }

    private void assertAsAfterSurvey(String query, int runs) {
        String first = rows(query);
        assertThat(runs()).isEqualTo(runs);
        try (Session other = Sheaf.open()) {
            other.execute(resolve("DESCRIBE " + query)).close();
            assertThat(first).isEqualTo(rows(other, query)).isEqualTo(rows(query));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -1,3,2024-01-03,fits        | 1
            -1,0.5,2024-01-03,fraction  | 2
            -1,007,2024-01-03,code      | 2
            -1,3,01/13/2024,month first | 2
            -1,3,soon,no date           | 2
            """)
    void aLateValueInCsvCounts(String last, int runs) {
        write("t.csv", CSV + last);
        assertAsAfterSurvey(
                "SELECT count(*), count(amount), min(amount), max(amount), max(day), typeof(min(amount)) FROM '@/t.csv'",
                runs);
    }

    @Test
    void soDoesOneInAColumnThatOnlyBindingLooksAt() {
        write("t.csv", CSV + "-1,0.5,2024-01-03,");
        assertThat(rows("SELECT typeof(amount), count(*) FROM '@/t.csv' GROUP BY ALL"))
                .isEqualTo("DOUBLE|9001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"in": {"n": 9}, "id": -1} | 1
            {"in": {"n": 9.5}}         | 2
            {"in": {"n": [9]}}         | 2
            {"new": true}              | 2
            """)
    void aLateValueInJsonCounts(String last, int runs) {
        write("t.jsonl", JSON + last);
        assertAsAfterSurvey("SELECT count(*), max(t.in.n) FROM '@/t.jsonl' t", runs);
    }

    @Test
    void aLateKeyIsAColumn() {
        write("t.jsonl", JSON + "{\"new\": 5}");
        assertThat(rows("SELECT sum(new) FROM '@/t.jsonl'")).isEqualTo("5");
        write("t.json", "[" + JSON.replace("\n", ",") + "{\"new\": 5}]");
        assertThat(rows("SELECT * EXCLUDE (note) FROM '@/t.json' ORDER BY id DESC NULLS LAST LIMIT 1"))
                .isEqualTo("8999|{'n': 4}|NULL");
    }

    @Test
    void aFrameIsCheckedAgainstTheFirstRowsAndReportsTheCertainColumns() {
        write("t.jsonl", JSON + "{\"new\": 5}");
        DataFrame frame = session.sql(resolve("FROM '@/t.jsonl'")).limit(10_000);
        assertThat(frame.columns()).hasSize(4);
        write("u.jsonl", JSON + "{\"new\": 5}");
        assertThat(session.sql(resolve("FROM '@/u.jsonl'")).select("new").columns())
                .hasSize(1);
    }

    @Test
    void anArrayAndACompressedFileTakeOnePassToo() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes) {
            {
                def.setLevel(Deflater.NO_COMPRESSION);
            }
        }) {
            out.write(("[" + JSON.replace("\n", ",") + "null]").getBytes(StandardCharsets.UTF_8));
        }
        write("t.json.gz", bytes.toByteArray());
        assertAsAfterSurvey("SELECT count(*), sum(id) FROM '@/t.json.gz'", 1);
    }

    @Test
    void aLateFaultIsReportedWithItsLine() {
        write("t.csv", CSV + "1,2");
        assertFails("SELECT sum(id) FROM '@/t.csv'").hasMessageContaining("line 9002: expected 4 columns");
        write("total.csv", CSV + "Total,26995,,");
        assertFails("SELECT sum(amount) FROM '@/total.csv'").hasMessageContaining("totals_row");
        write("t.json", "[" + JSON.replace("\n", ",") + "null");
        assertFails("SELECT count(*) FROM '@/t.json'").hasMessageContaining("not closed");
    }

    @Test
    void aLookAtTheFirstRowsReadsNoFurther() {
        write("t.csv", CSV + "broken");
        assertThat(rows("SELECT id, amount, left(note, 1) FROM '@/t.csv' WHERE amount > 4 LIMIT 2 OFFSET 1"))
                .isEqualTo("12|5|x / 19|5|x");
        write("t.jsonl", JSON + "broken");
        assertThat(rows("SELECT count(*), count(id) FROM (FROM '@/t.jsonl' LIMIT 5)"))
                .isEqualTo("5|4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT amount / 2 FROM '@/t.csv' LIMIT 2",
                "SELECT typeof(amount) FROM '@/t.csv' LIMIT 1",
                "SELECT id FROM '@/t.csv' WHERE id > '5' LIMIT 3",
                "SELECT amount FROM '@/t.csv' WHERE amount < 0 LIMIT 1",
                "SELECT * FROM '@/t.csv' LIMIT 0"
            })
    void aLimitThatDependsOnTypesGetsTheCertainOnes(String query) {
        write("t.csv", CSV + "A-17,-0.5,2024-01-03,");
        String first = columns(query) + rows(query);
        run("DESCRIBE FROM '@/t.csv'");
        assertThat(first).isEqualTo(columns(query) + rows(query));
    }

    @Test
    void aNumberThatALaterRowExplainsIsNotShownAsGuessed() {
        write("t.csv", lines("n;note", _ -> "1.234;" + PADDING) + "1.234,50;");
        assertThat(rows("SELECT n FROM '@/t.csv' LIMIT 1")).isEqualTo("1234.0");
    }
}
