package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends FilesFixture {
    /** Fails after some batches have been written. */
    private static final String FAILING =
            "(SELECT i % 3 AS k, CAST(CASE WHEN i < 90000 THEN '1' ELSE 'x' END AS INT) AS v FROM range(100000) t(i))";

    @BeforeEach
    void createTable() {
        run("""
                CREATE TABLE t (id INTEGER, note VARCHAR, amount DECIMAL(8,2), sold DATE);
                INSERT INTO t VALUES (1, 'a,"b"', -1.5, '2025-04-03'), (NULL, NULL, NULL, NULL), (3, '=1+1', 20, NULL);
                CREATE TABLE loaded (id INTEGER, note VARCHAR, amount DECIMAL(8,2), sold DATE)""");
    }

    private String text(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    private List<String> files() throws IOException {
        try (Stream<Path> walk = Files.walk(folder)) {
            return walk.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString().replace('\\', '/'))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.gz", "tsv", "txt", "parquet", "jsonl", "json.gz", "arrow", "arrows"})
    void whatIsWrittenLoadsAgain(String extension) {
        run("COPY t TO '@/t." + extension + "'; COPY loaded FROM '@/t." + extension + "'");
        assertThat(rows("FROM loaded")).isEqualTo(rows("FROM t"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            FORMAT csv                      │ id,note¶1,"a,""b""\"¶"",¶3,=1+1¶
            HEADER false, NULL 'NA', SEP ';'│ 1;"a,""b""\"¶NA;NA¶3;=1+1¶
            HEADER 0, QUOTE '~'             │ 1,~a,"b"~¶~~,¶3,=1+1¶
            HEADER 0, ESCAPE '^', NULL '3'  │ 1,"a,^"b^""¶3,3¶"3",=1+1¶
            FORCE_QUOTE *, ESCAPE_FORMULAS  │ id,note¶"1","a,""b""\"¶"",¶"3","'=1+1"¶
            """)
    void csvOptions(String options, String expected) throws IOException {
        run("COPY t (id, note) TO '@/t.csv' (" + options + ")");
        assertThat(text("t.csv")).isEqualTo(expected.replace('¶', '\n'));
    }

    @Test
    void jsonKeepsDigitsAndNesting() throws IOException {
        run("""
                COPY (SELECT 12345678901234567890.10 AS d, 'nan'::DOUBLE AS f, DATE '2025-04-03' AS "on",
                             [{'a': 'x"', 'b': NULL}] AS l, map([1], [true]) AS m FROM range(2)) TO '@/t.json'""");
        assertThat(text("t.json")).isEqualTo("""
                {"d":12345678901234567890.10,"f":"NaN","on":"2025-04-03","l":[{"a":"x\\"","b":null}],"m":{"1":true}}
                """.repeat(2));
    }

    @Test
    void arrowKeepsNestedValues() {
        String query = "SELECT [id, NULL] AS l, {'note': note} AS s, map([1], [sold]) AS m FROM t WHERE id <> 1";
        run("COPY (" + query + ") TO '@/t.arrow'");
        assertThat(rows("FROM '@/t.arrow'")).isEqualTo(rows(query));
    }

    @Test
    void copyFromFillsTheNamedColumnsInTheTablesTypes() {
        write("t.csv", "007;1234,50\n008;2,00\n");
        run("COPY loaded (note, amount) FROM '@/t.csv'");
        assertThat(rows("FROM loaded")).isEqualTo("NULL|007|1234.50|NULL / NULL|008|2.00|NULL");
    }

    @Test
    void copyFromDoesNotTakeTextForAHeader() {
        write("t.csv", "x\ny\n");
        write("named.csv", "note\nz\n");
        run("COPY loaded (note) FROM '@/t.csv'; COPY loaded (note) FROM '@/named.csv'");
        assertThat(rows("SELECT note FROM loaded")).isEqualTo("x / y / z");
    }

    @Test
    void copyFromMatchesStoredNames() {
        run("COPY t (sold, amount, note, id) TO '@/t.parquet'; COPY loaded FROM '@/t.parquet'");
        assertThat(rows("FROM loaded")).isEqualTo(rows("FROM t"));
        assertFails("COPY loaded (id) FROM '@/t.parquet'").hasMessageContaining("has 4: sold, amount, note, id");
    }

    @Test
    void copyFromLoadsAllOrNothing() {
        write("t.csv", "id\n" + "1\n".repeat(5000) + "x\n");
        assertFails("COPY loaded (id) FROM '@/t.csv'").hasMessageContaining("t.csv': line 5002: cannot convert 'x'");
        assertThat(rows("SELECT count(*) FROM loaded")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"old.csv", "old.csv.gz", "old.jsonl", "old.arrow"})
    void aFailureLeavesTheOlderFile(String name) throws IOException {
        write(name, "older");
        assertFails("COPY " + FAILING + " TO '@/" + name + "'").hasMessageContaining("'x'");
        assertThat(files()).containsExactly(name);
        assertThat(text(name)).isEqualTo("older");
    }

    @Test
    void partitionValuesCannotLeaveTheFolder() throws IOException {
        String values = "(VALUES ('../..', 1), (NULL, 2), ('a=b c%', 3), ('é\\', 4)) v(_k, n)";
        run("COPY (FROM " + values + ") TO '@/out' (FORMAT parquet, PARTITION_BY _k)");
        assertThat(files())
                .containsExactly(
                        "out/%5Fk=%C3%A9%5C/data_0.parquet",
                        "out/%5Fk=..%2F.%2E/data_0.parquet",
                        "out/%5Fk=__HIVE_DEFAULT_PARTITION__/data_0.parquet",
                        "out/%5Fk=a%3Db%20c%25/data_0.parquet");
        assertThat(rows("SELECT _k, n FROM '@/out' ORDER BY n")).isEqualTo(rows("FROM " + values));
    }

    @Test
    void partitionsThatOutgrowMemoryGetSeveralFiles() throws IOException {
        run("""
                SET threads = 1; SET memory_limit = '8MB';
                COPY (SELECT i % 70 AS k, i FROM range(200000) t(i)) TO '@/out' (FORMAT csv, PARTITION_BY (k))""");
        assertThat(files()).contains("out/k=69/data_0.csv").hasSizeGreaterThan(70);
        assertThat(rows("SELECT count(DISTINCT k), sum(i), sum(i % 70 - k) FROM '@/out'"))
                .isEqualTo("70|19999900000|0");
    }

    @ParameterizedTest
    @CsvSource({"OVERWRITE, 2|9", "OVERWRITE_OR_IGNORE, 1|1 / 2|9", "APPEND, 1|1 / 2|2 / 2|9"})
    void anOlderFolderChangesOnlyAsAskedAndOnlyOnSuccess(String mode, String expected) throws IOException {
        String target = " TO '@/out' (FORMAT csv, PARTITION_BY (k)";
        run("COPY (FROM (VALUES (1, 1), (2, 2)) t(k, v))" + target + ")");
        assertFails("COPY (SELECT 2 AS k, 9 AS v)" + target + ")").hasMessageContaining("not empty");
        assertFails("COPY " + FAILING + target + ", " + mode + ")").hasMessageContaining("'x'");
        assertThat(files()).containsExactly("out/k=1/data_0.csv", "out/k=2/data_0.csv");

        run("COPY (SELECT 2 AS k, 9 AS v)" + target + ", " + mode + ")");
        assertThat(rows("SELECT k, v FROM '@/out' ORDER BY ALL")).isEqualTo(expected);
        assertThat(folder.toFile().list()).containsExactly("out");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            t TO '@/' (PARTITION_BY (id), OVERWRITE)               │ holds notes.txt, which is not a partition
            t TO '@/notes.txt' (PARTITION_BY (id), OVERWRITE)      │ it is not a folder
            t TO '@/out' (PARTITION_BY (nope))                     │ names nope
            t (id) TO '@/out' (PARTITION_BY (id))                  │ leave some for the files
            loaded TO '@/out' (PARTITION_BY (id), COLOUR 'red')    │ Unknown CSV option colour
            t TO '@/out' (PARTITION_BY (id), APPEND, OVERWRITE)    │ excludes
            (SELECT '__HIVE_DEFAULT_PARTITION__' k, 1 v) TO '@/out' (PARTITION_BY k) │ would be read as NULL
            t TO '@/t.docx'                                        │ add the option FORMAT
            t TO '@/t.parquet.gz'                                  │ add the option FORMAT
            t TO '@/t.csv.bz2' (FORMAT csv)                        │ other than gzip
            t TO '@/absent/t.csv'                                  │ its folder does not exist
            t TO '@/t.csv' (QUOTE '')                              │ without a quote
            t TO '@/t.csv' (COMPRESSION lz4)                       │ must be gzip, zstd or none
            t TO '@/t.avro' (FORMAT avro)                          │ avro is not supported
            """)
    void aRefusalWritesNothing(String statement, String message) {
        write("notes.txt", "mine");
        assertFails("COPY " + statement).hasMessageContaining(message);
        assertThat(folder.toFile().list()).containsExactly("notes.txt");
    }
}
