package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.dataset.file.FileFormat;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeMemoryPool;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.memory.RootAllocator;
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

    @Test
    void theFieldsOfStructsAreReadAlone() {
        write("k=1/a.json", """
                {"s": {"x": 1, "t": {"y": "a", "z": [1]}}, "s.x": 7}
                {"s": {"t": null, "x": 2}}
                {"s": null}
                null
                {"s": {"t": {"z": [2, 3]}}, "s.x": 8}
                """.repeat(500));
        String from = " FROM '@/k=1/a.json'";
        assertThat(session.sql(resolve("SELECT s.t.y" + from)).explain()).contains("columns=[s.t.y]");
        // By the third time, the columns come from the cache.
        for (int time = 0; time < 3; time++) {
            assertThat(rows("SELECT sum(s.x), sum(\"s.x\"), count(s.t.y), sum(len(s.t.z)), sum(k)" + from))
                    .isEqualTo("1500|7500|500|1500|2500");
        }
        assertThat(rows("SELECT s::VARCHAR, s.t.y, s.x" + from + " LIMIT 5 OFFSET 2495"))
                .isEqualTo("{'x': 1, 't': {'y': a, 'z': [1]}}|a|1 / {'x': 2, 't': NULL}|NULL|2 / NULL|NULL|NULL"
                        + " / NULL|NULL|NULL / {'x': NULL, 't': {'y': NULL, 'z': [2, 3]}}|NULL|NULL");
        assertThat(rows("SELECT count(s), count(s.t), count(s.t.z)" + from)).isEqualTo("1500|1000|1000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            9007199254740993;                 1;                      (BIGINT, 9007199254740993)
            18446744073709551615;             1;                      (DECIMAL(38,0), 18446744073709551615)
            1234567890123456789012345678901234567890; 1;              (VARCHAR, 1234567890123456789012345678901234567890)
            NaN;                              1;                      (DOUBLE, nan)
            "-Infinity";                      0.5;                    (DOUBLE, -inf)
            "NaN";                            null;                   (VARCHAR, NaN)
            9007199254740993;                 0.5;                    (DECIMAL(38,1), 9007199254740993.0)
            123000000000000000000;            0.5;                    (DOUBLE, 1.23e+20)
            12345678901234567.89;             1;                      (DECIMAL(38,2), 12345678901234567.89)
            0.30000000000000004;              1e-7;                   (DOUBLE, 0.30000000000000004)
            "2024-02-29T10:00:00.123456789Z"; "2024-02-29T10:00:00Z"; (TIMESTAMP_NS, 2024-02-29 10:00:00.123456789)
            "2024-02-29T10:00:00.1234567+02"; null;                   (VARCHAR, 2024-02-29T10:00:00.1234567+02)
            1e999;                            0.5;                    (VARCHAR, 1e999)
            "a\\ud83d \\ud83d\\ude00\\"é";      null;                   (VARCHAR, a\uFFFD 😀"é)
            "0001-01-01T00:00:00.0000000";    "2024-02-29T10:00:00.1234567"; (VARCHAR, 0001-01-01T00:00:00.0000000)
            "9999-12-31T23:59:59.9999999";    null;                   (VARCHAR, 9999-12-31T23:59:59.9999999)
            "0001-01-01T00:00:00.0000000";    "2024-02-29T10:00:00";  (TIMESTAMP, 0001-01-01 00:00:00)
            "2024-02-29 10:00 PM";            null;                   (VARCHAR, 2024-02-29 10:00 PM)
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
        write("6.json", text.getBytes(StandardCharsets.UTF_16LE));
        assertThat(rows("SELECT a FROM '@/'")).isEqualTo("é / é / é / é / é");
        write("a.json", text.getBytes(StandardCharsets.ISO_8859_1));
        assertFails(ALL).hasMessageContainingAll("line 1", "encoding");
        assertThat(rows("FROM read_json('@/a.json', encoding = 'latin-1')")).isEqualTo("é");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            [1, 2, 3];              auto;              json BIGINT;          1 / 2 / 3
            "a"¶null¶"b";           auto;              json VARCHAR;         a / NULL / b
            [{"a": 1}, 2];          auto;              json VARCHAR;         {"a":1} / 2
            [{"a": 1}, null];       auto;              a BIGINT;             1 / NULL
            [1, 2]¶[3];             auto;              json BIGINT[];        [1, 2] / [3]
            [1, 2];                 newline_delimited; json BIGINT[];        [1, 2]
            [[1], []];              array;             json BIGINT[];        [1] / []
            {"a": 1};               array;             a BIGINT;             1
            """)
    void rowsNeedNotBeObjects(String text, String format, String columns, String rows) {
        write("a.json", text.replace('¶', '\n'));
        String query = "FROM read_json('@/a.json', format = '" + format + "')";
        assertThat(columns(query)).isEqualTo(columns);
        assertThat(rows(query)).isEqualTo(rows);
    }

    @Test
    void keysMatchExactlyHoweverTheyAreSpelled() {
        write("a.json", "{\"\": 1, \"a\": 2, \"A\": 3, \"\\u0000a\": 4}\n{\"\\u0061\": 5}");
        assertThat(rows(ALL)).isEqualTo("1|2|3|4 / NULL|5|NULL|NULL");
    }

    /** A query of few columns drops the other keys before it parses, and one of all columns does not. */
    @ParameterizedTest
    @ValueSource(strings = {"#", "[#]"})
    void anyFewColumnsHaveTheValuesThatAllHave(String frame) {
        var random = new Random(1);
        List<String> values =
                List.of("1", "-2.5e3", "null", "true", "'}\\\\'", "'\\',\\'a\\':['", "[]", "{'a' : [{'b':null}] }");
        var text = new StringJoiner(frame.equals("#") ? "\n" : " ,");
        for (int row = 0; row < 500; row++) {
            var keys = new ArrayList<>(List.of(random.nextBoolean() ? "a" : "\\u0061", "b", "ab", "é", "q\\'", "null"));
            Collections.shuffle(keys, random);
            String blank = random.nextBoolean() ? "" : " \n";
            String members = keys.stream()
                    .limit(random.nextInt(keys.size() + 1))
                    .map(key ->
                            String.join(blank, "", "'" + key + "'", ":", values.get(random.nextInt(values.size())), ""))
                    .collect(Collectors.joining(",", "{", "}"));
            text.add(row % 50 == 0 ? "null" : members);
        }
        write("a.json", frame.replace("#", text.toString().replace('\'', '"')));
        run("CREATE TABLE whole AS " + ALL);
        for (String few : List.of("1", "a", "b, é", "ab, a, \"null\"", "\"q\"\"\"")) {
            assertThat(rows("SELECT " + few + " FROM '@/a.json'")).isEqualTo(rows("SELECT " + few + " FROM whole"));
        }
    }

    @Test
    void aRowCanBeOneValue() {
        write("a.json", "{\"a\": 1.50}");
        assertThat(rows("SELECT json.a FROM read_json('@/a.json', records = false)"))
                .isEqualTo("1.5");
        assertThat(rows("FROM read_json('@/a.json', records = false, columns = {'row': 'VARCHAR'})"))
                .isEqualTo("{\"a\":1.50}");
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
    void aRowMayBeLongerThanASplit() {
        write("a.json", "{\"a\": 1}\n{\"a\": 2, \"b\": \"" + "x".repeat(3 << 20) + "\"}\n{\"a\": 3}");
        assertThat(rows("SELECT a, length(b) FROM '@/a.json'")).isEqualTo("1|NULL / 2|3145728 / 3|NULL");
    }

    /** The text in the rows looks like what lies between them. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ``;  ¶;    ``;  ``
            ``;  ``;   ``;  ``
            ``;  ¶;    ``;  ¶
            [;   `,`;  ];   ``
            [¶;  ¶,¶;  ¶]¶; ¶
            """)
    void everyLayoutIsSplitBetweenRows(String start, String separator, String end, String inRow) throws IOException {
        String row = "{~'n': #,~'s': '},{\\\\n\\\\\\'] [\\\\',~'l': [~{'x': 1}~,~{'x':~2}~]~}"
                .replace('\'', '"')
                .replace("~", inRow);
        String text = IntStream.range(0, 30_000)
                .mapToObj(n -> row.replace("#", Integer.toString(n)))
                .collect(Collectors.joining(separator, start, end))
                .replace('¶', '\n');
        write("a.json", text);
        write("a.json.gz", gzip(text));
        for (String name : new String[] {"a.json", "a.json.gz"}) {
            assertThat(rows("SELECT count(*), sum(n), count(DISTINCT s), sum(l[2].x) FROM '@/" + name + "'"))
                    .isEqualTo("30000|449985000|1|60000");
            assertThat(rows("SELECT n FROM '@/" + name + "' LIMIT 1 OFFSET 29000"))
                    .isEqualTo("29000");
        }
    }

    @Test
    void aLongArrayOfScalarsIsSplit() {
        write("a.json", "[" + "\"a,]\",12345,".repeat(100_000) + "true]");
        assertThat(rows("SELECT json, count(*) FROM '@/a.json' GROUP BY 1 ORDER BY 1"))
                .isEqualTo("12345|100000 / a,]|100000 / true|1");
    }

    @Test
    void agreesWithArrowDataset() throws Exception {
        run("""
                COPY (SELECT i, i / 7e0 AS x, i % 3 = 0 AS b, CASE WHEN i % 5 > 0 THEN 'é"' || chr(i::INTEGER % 900 + 1) END AS s,
                             [i, NULL] AS l, {'a': [{'b': -i}], 'c': 'n' || i} AS o
                      FROM range(20000) t(i)) TO '@/a.json'""");
        try (var allocator = new RootAllocator();
                var factory = new FileSystemDatasetFactory(
                        allocator,
                        NativeMemoryPool.getDefault(),
                        FileFormat.JSON,
                        folder.resolve("a.json").toUri().toString());
                var dataset = factory.finish();
                var scanner = dataset.newScan(new ScanOptions(4096));
                var batches = scanner.scanBatches()) {
            session.register("oracle", batches);
            assertThat(rows(ALL)).isEqualTo(rows("FROM oracle ORDER BY i"));
        }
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
    void statedTypesAreCastAtEveryLevel() {
        write(
                "a.json",
                "{\"s\": {\"N\": \"7\", \"other\": 1}, \"b\": 2, \"i\": true, \"l\": \"[1, 2]\", \"t\": [\"2024/3/1\"]}");
        assertThat(rows("""
                FROM read_json('@/a.json', columns =
                  {'s': 'STRUCT(n TINYINT, z DATE)', 'b': 'BOOLEAN', 'i': 'INTEGER', 'l': 'INTEGER[]', 't': 'DATE[]'})""")).isEqualTo("{'n': 7, 'z': NULL}|true|1|[1, 2]|[2024-03-01]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "jsonl.zst"})
    void copyFromUndoesCopyTo(String extension) {
        run("""
                CREATE TABLE t AS SELECT true AS b, (-128)::TINYINT AS i, (-9223372036854775807 - 1) AS big,
                  1234567890123456789012345678.0123456789 AS d, 0.1::REAL AS r, 'nan'::DOUBLE AS nan,
                  ['inf'::REAL, '-inf'::REAL] AS infinite, '-0.0'::DOUBLE AS zero, 5e-324 AS tiny,
                  '0044-03-15 (BC)'::DATE AS day, TIME '23:59:59.999999' AS clock, TIMESTAMP '12345-01-01 01:02:03' AS far,
                  '2024-02-29 10:00:00.123456789'::TIMESTAMP_NS AS ns, TIMESTAMPTZ '2024-02-29 10:00:00+02' AS tz,
                  INTERVAL '1 year -2 days 03:04:05.6' AS span, '' AS empty, '2024-02-29' AS text, 'NULL' AS word,
                  '\\x00\\xFF\\x5C'::BLOB AS bytes, MAP {'a': [1, NULL], '': [], 'A': NULL} AS m,
                  MAP {DATE '2024-02-29': MAP {1.5: 'x'}} AS keyed, MAP {[1, 2]: {'a b': NULL::INTEGER}} AS odd;
                INSERT INTO t (b) VALUES (NULL);
                CREATE TABLE back AS FROM t LIMIT 0;
                COPY t TO '@/t.#'; COPY back FROM '@/t.#'""".replace("#", extension));
        assertThat(rows("FROM back")).isEqualTo(rows("FROM t"));
    }

    @Test
    void copyMatchesKeysByNameAndDropsNone() {
        session.execute("CREATE TABLE t (a INTEGER, b VARCHAR)");
        write("a.json", "{\"b\": \"x\", \"a\": 1}");
        run("COPY t FROM '@/a.json'");
        assertThat(rows("SELECT * FROM t")).isEqualTo("1|x");
        write("b.json", "{\"a\": 1, \"c\": 2}");
        assertFails("COPY t FROM '@/b.json'").hasMessageContaining("no column for the JSON key c");
        run("CREATE TABLE nested (parts STRUCT(a INTEGER)[])");
        write("c.json", "{\"parts\": [{\"A\": 1, \"b\": 2}]}");
        assertFails("COPY nested FROM '@/c.json'").hasMessageContaining("no column for the JSON key parts.b");
    }
}
