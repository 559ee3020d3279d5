package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReadingTest extends FilesFixture {
    private static final String ALL = "SELECT * FROM '@/a.json'";

    @Test
    void keysAndTypesThatAppearAfterTheFirstBlockCount() {
        String early = "{\"n\": 1, \"ref\": 7, \"s\": {\"x\": null}, \"padding\": \"" + "p".repeat(500) + "\"}\n";
        write(
                "a.json",
                early.repeat(5000) + "{\"n\": 0.5, \"ref\": \"A-17\", \"s\": {\"x\": 2, \"y\": 3}, \"late\": 4}");
        assertThat(rows("SELECT sum(n), sum(s.x), sum(s.y), sum(late) FROM '@/a.json'"))
                .isEqualTo("5000.5|2|3|4");
        assertThat(rows("SELECT min(ref), max(ref) FROM '@/a.json'")).isEqualTo("7|A-17");
        assertThat(rows("SELECT sum(late) FROM '@/a.json'")).isEqualTo("4");
        assertThat(rows("SELECT n FROM '@/a.json' LIMIT 1")).isEqualTo("1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            9007199254740993;                 1;                      (BIGINT, 9007199254740993)
            18446744073709551615;             1;                      (DECIMAL(38,0), 18446744073709551615)
            1234567890123456789012345678901234567890; 1;              (VARCHAR, 1234567890123456789012345678901234567890)
            NaN;                              1;                      (DOUBLE, nan)
            "007";                            "8";                    (VARCHAR, 007)
            "2024-02-29";                     null;                   (DATE, 2024-02-29)
            "2024-02-29";                     "2023-02-29";           (VARCHAR, 2024-02-29)
            "2024-02-29T10:00:00.5";          "2024-02-29 10:00";     (TIMESTAMP, 2024-02-29 10:00:00.5)
            "2024-02-29T10:00:00.1234567";    "2024-02-29 10:00";     (TIMESTAMP_NS, 2024-02-29 10:00:00.1234567)
            "2024-02-29T10:00:00+02:00";      "2024-02-29T10:00:00Z"; (TIMESTAMPTZ, 2024-02-29 08:00:00+00)
            "2024-02-29T10:00:00Z";           "2024-02-29T10:00:00";  (VARCHAR, 2024-02-29T10:00:00Z)
            "10:00:01";                       null;                   (TIME, 10:00:01)
            null;                             null;                   (VARCHAR, NULL)
            {};                               null;                   (MAP(VARCHAR, VARCHAR), {})
            [];                               [null];                 (VARCHAR[], [])
            [{"d": "2024-02-29"}, null];      [];                     (STRUCT(d DATE)[], [{'d': 2024-02-29}, NULL])
            [1.10, true];                     [];                     (VARCHAR[], [1.10, true])
            {"a": [1.10, "x"]};               3;                      (VARCHAR, {"a":[1.10,"x"]})
            """)
    void aColumnHoldsAllOfItsValues(String first, String second, String typeAndFirst) {
        write("a.json", "{\"v\": " + first + "}\n{\"v\": " + second + "}\n");
        assertThat(typeAndFirst(ALL)).isEqualTo(typeAndFirst);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'a': 1},\n {'a': 2}]",
                "{\n  'a': 1\n}\n{\n  'a': 2\n}",
                "{'a': 1}{'a': 2}",
                "\uFEFF{'a': 1}\r\n\r\n{'a': 2}\r\n",
                "{'a': 1}\r{'a': 2}\r"
            })
    void readsEveryLayout(String text) {
        write("a.json", text.replace('\'', '"'));
        assertThat(rows(ALL)).isEqualTo("1 / 2");
    }

    @Test
    void goesByTheBytesForEncodingAndCompression() throws IOException {
        String text = "{\"a\": \"é\"}\n";
        write("1.json", text.getBytes(StandardCharsets.UTF_16));
        write("2.json", gzip(text));
        write("3.json.gz", gzip(text));
        write("4.json.gz", text);
        write("5.json", "");
        assertThat(rows("SELECT a FROM '@/'")).isEqualTo("é / é / é / é");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {"a": 2;          line 2 is not valid JSON
            {"a": 2, "a": 3}; line 2 is not valid JSON: Duplicate field 'a'
            [2];              line 2 has a value that is no row
            a,b;              line 2 is not valid JSON
            """)
    void aBadLineIsNamed(String line, String message) {
        write("a.json", "{\"a\": 1}\n" + line);
        assertFails(ALL).hasMessageContainingAll("a.json", message);
    }

    @Test
    void aLastLineWithoutItsEndKeepsItsKeys() {
        write("a.json", "{\"a\": 1}\n{\"b\": 2}");
        assertThat(rows(ALL)).isEqualTo("1|NULL / NULL|2");
    }

    @Test
    void anEmptyFileNeedsItsColumnsStated() {
        write("a.json", "");
        assertFails(ALL).hasMessageContainingAll("a.json", "no columns");
        assertThat(rows("SELECT count(a) FROM read_json('@/a.json', columns = {'a': 'DATE'})"))
                .isEqualTo("0");
    }

    @Test
    void aMixedKeyDoesNotHinderTheOthers() {
        write("a.json", "{\"a\": 1, \"b\": 1}\n{\"a\": 2, \"b\": []}\n");
        assertThat(rows("SELECT sum(a) FROM '@/a.json'")).isEqualTo("3");
    }

    @Test
    void aTruncatedGzipFileIsAnError() throws IOException {
        byte[] whole = gzip("{\"a\": 1}\n".repeat(100));
        write("a.json.gz", Arrays.copyOf(whole, whole.length - 4));
        assertFails("SELECT count(*) FROM '@/a.json.gz'").hasMessageContainingAll("a.json.gz", "ends early");
    }

    @Test
    void aHugeValueFailsOnlyTheQueriesThatReadIt() {
        write("a.json", "{\"a\": 1}\n{\"a\": 2, \"b\": \"" + "x".repeat(3 << 20) + "\"}\n");
        assertThat(rows("SELECT sum(a) FROM '@/a.json'")).isEqualTo("3");
        assertFails(ALL).hasMessageContainingAll("line 2", "1 MiB");
    }

    @Test
    void filesShareOneSchemaAndAChangedFileIsSurveyedAgain() {
        write("k=1/a.json", "{\"s\": {\"x\": 1}}");
        write("k=2/a.json", "{\"s\": {\"y\": true}}");
        assertThat(rows("SELECT s.x, s.y FROM '@/'")).isEqualTo("1|NULL / NULL|true");
        assertThat(rows("SELECT k FROM '@/'")).isEqualTo("1 / 2");
        write("k=2/a.json", "{\"s\": {\"x\": 2.5}}\n");
        assertThat(rows("SELECT sum(s.x) FROM '@/'")).isEqualTo("3.5");
    }

    @Test
    void statedColumnsGoByNameAndKeepEveryDigit() {
        write("a.json", "{\"Price\": 12345678901234567.89, \"id\": \"7\"}");
        assertThat(rows("""
                SELECT * FROM read_json('@/a.json',
                  columns = {'id': 'INTEGER', 'price': 'DECIMAL(20,2)', 'absent': 'DATE'})""")).isEqualTo("7|12345678901234567.89|NULL");
    }

    @Test
    void copyMatchesKeysByNameAndDropsNone() {
        session.execute("CREATE TABLE t (a INTEGER, b VARCHAR)");
        write("a.json", "{\"b\": \"x\", \"a\": 1}");
        run("COPY t FROM '@/a.json'");
        assertThat(rows("SELECT * FROM t")).isEqualTo("1|x");
        write("b.json", "{\"a\": 1, \"c\": 2}");
        assertFails("COPY t FROM '@/b.json'").hasMessageContaining("no column for the JSON key c");
    }
}
