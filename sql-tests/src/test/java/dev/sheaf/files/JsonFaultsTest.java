package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad lines and values, with and without {@code ignore_errors}. In the texts, an apostrophe stands for a quote. */
class JsonFaultsTest extends FilesFixture {
    private static final String STRICT = "FROM '@/a.json'";
    private static final String LENIENT = "FROM read_json('@/a.json', ignore_errors = true)";

    private void save(String text) {
        write("a.json", text.replace('\'', '"').getBytes(StandardCharsets.ISO_8859_1));
    }

    private String metrics(String query) {
        return session.execute("EXPLAIN ANALYZE " + resolve(query))
                .get(0)
                .toList()
                .toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':",
                "{'a': 2",
                "{'a': 'cu",
                "{'junk': 0.5, 'a': [",
                "{'a': 2, 'a': 3}",
                "{'b': {'c': 1, 'c': 1}}",
                "listening on port 80",
                "[INFO] ready",
                "80 is the port",
                "'a': 2}",
                "{'a': 2}}",
                "{'a': 'é'}",
                "\0\0\0"
            })
    void aBadLineIsNamedOrSkippedAndCounted(String line) {
        save("{'a': 1}\n" + line + "\n{'a': 4}\r\n\n" + line + "\r\n{'a': 5}\n" + line);
        assertFails(STRICT).hasMessageContainingAll("a.json", "line 2:", "ignore_errors");
        assertThat(columns(LENIENT)).isEqualTo("a BIGINT");
        assertThat(rows(LENIENT)).isEqualTo("1 / 4 / 5");
        assertThat(metrics("SELECT count(*) " + LENIENT)).contains("rows_skipped=3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'a':", "[INFO] ready", "[2024-02-29 10:00] {'a': 7}", "1}", "404", "\0\0\0\0\0", "\0\0x\0"})
    void theFirstLineMayBeTheBadOne(String line) {
        save(line + "\n{'a': 1}\n{'a': 2}\n");
        assertThat(rows(LENIENT)).isEqualTo("1 / 2");
        assertThat(metrics(LENIENT)).contains("rows_skipped=1");
    }

    @Test
    void badLinesAreFoundInEverySplit() {
        save(("{'a': 1, 'padding': 'pppppppppppppppppppppppppppppp'}\n".repeat(12_000) + "{'a': [\n").repeat(4));
        assertFails(STRICT).hasMessageContaining("line 12001:");
        assertThat(rows("SELECT count(*), sum(a) " + LENIENT)).isEqualTo("48000|48000");
        assertThat(metrics("SELECT sum(a) " + LENIENT)).contains("rows_skipped=4");
    }

    @Test
    void theLinesOfAnIndentedRowAreNeverTakenForRows() {
        save("{\n  'a': [\n    {'b': 1}\n  ]\n}\n");
        assertThat(rows(LENIENT)).isEqualTo("[{'b': 1}]");
        save("{\n  'a': [\n    {'b': 1}\n  ]]\n}\n");
        assertFails(LENIENT).hasMessageContainingAll("line 1:", "3 lines further down", "newline_delimited");
        save("// saved by hand\n[\n  {'a': [\n    1\n  ]}\n]\n");
        assertFails(LENIENT).hasMessageContainingAll("line 1:", "newline_delimited");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[#{'a': 1}",
                "[#",
                "[#{'a'",
                "[#]",
                "[#,{'a': 1}]",
                "[#{'a': 1} {'a': 1}]",
                "[#{'a': 1}}",
                "[,#1]"
            })
    void aBrokenArrayIsAnErrorWhereverItIsSplit(String text) {
        for (int rows : new int[] {1, 65_535, 65_536}) {
            save(text.replace("#", "{'a':1},".repeat(rows)));
            assertFails(LENIENT).hasMessageContaining("a.json");
        }
    }

    @Test
    void textAfterAnArrayIsNotDropped() {
        save("[" + "{'a':1},".repeat(100_000) + "{'a':1}]\n[{'a':2}]");
        assertFails(STRICT).hasMessageContainingAll("text follows the array", "newline_delimited");
    }

    @Test
    void aValueThatMisfitsFailsOnlyWhoReadsIt() {
        save(
                "{'id': 1, 'n': [1]}\n{'n': [2, {'x': [3]}], 'id': 2}\n{'id': 3, 'n': [300]}\n{'id': 4}\n{'id': 5, 'n': []}");
        String stated = "FROM read_json('@/a.json', columns = {'id': 'INTEGER', 'n': 'TINYINT[]'}";
        assertFails(stated + ")").hasMessageContainingAll("line 2:", "\"n\"", "an object to TINYINT", "ignore_errors");
        assertFails(stated + ") WHERE id > 2").hasMessageContainingAll("line 3:", "'300' to TINYINT");
        assertThat(rows("SELECT sum(id) " + stated + ")")).isEqualTo("15");
        assertThat(rows(stated + ") WHERE id > 3")).isEqualTo("4|NULL / 5|[]");

        String lenient = stated + ", ignore_errors = true)";
        assertThat(rows(lenient)).isEqualTo("1|[1] / 4|NULL / 5|[]");
        assertThat(rows("SELECT count(*) " + lenient)).isEqualTo("3");
        assertThat(metrics("SELECT id " + lenient)).contains("rows_skipped=2");
    }

    @Test
    void copyLoadsNoRowThatIsNoObject() {
        save("{'a': 1}\n[2]\n{'a':");
        run("CREATE TABLE t (a INTEGER); COPY t FROM '@/a.json' (IGNORE_ERRORS true)");
        save("{'a': 1}\n[2]");
        assertFails("COPY t FROM '@/a.json'").hasMessageContainingAll("line 2:", "no object");
        assertThat(rows("FROM t")).isEqualTo("1");
    }
}
