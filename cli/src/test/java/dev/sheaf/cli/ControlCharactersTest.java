package dev.sheaf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No data, name or error commands the terminal, and what goes to a file or a pipe stays exact. */
class ControlCharactersTest {
    /** ESC, the one-character CSI, a carriage return, DEL and a right-to-left override. */
    private static final String TEXT = "a\u001B[2J\u009B\r\u007F\u202Ez";

    private static final String QUERY = "SELECT '" + TEXT + "' AS \"" + TEXT + "\"";
    private static final String RAW_CONTROL = "[\u001B\u009B\r\u007F\u202E]";

    private static String printed(boolean onScreen, String... arguments) {
        var both = new ByteArrayOutputStream();
        Main.run(Terminal.of(InputStream.nullInputStream(), both, both, () -> onScreen), arguments);
        return both.toString(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @EnumSource(OutputFormat.class)
    void noFormatSendsOneToAScreen(OutputFormat format) {
        assertThat(printed(true, "--format", format.name(), "-c", QUERY))
                .contains("[2J")
                .doesNotContainPattern(RAW_CONTROL);
    }

    @Test
    void aPipeGetsTheExactText() {
        assertThat(printed(false, "--format", "csv", "-c", QUERY)).isEqualTo(("\"" + TEXT + "\"\n").repeat(2));
        String escaped = "\"a\\u001B[2J\\u009B\\r\\u007F\\u202Ez\"";
        assertThat(printed(false, "--format", "json", "-c", QUERY)).isEqualTo("[{" + escaped + ":" + escaped + "}]\n");
    }

    @Test
    void plansErrorsAndWarningsNeverHaveOne(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a\u001B[2J.txt"), "");
        Stream.of(
                        printed(false, "--explain", "-c", QUERY),
                        printed(false, "--explain=analyze", "-c", QUERY),
                        printed(false, "-c", "EXPLAIN " + QUERY),
                        printed(false, "-c", "SELECT CAST('" + TEXT + "' AS INTEGER)"),
                        printed(false, "-c", "SELECT \"" + TEXT + "\""),
                        printed(false, "-c", QUERY + " )"),
                        printed(false, "--format", TEXT),
                        printed(false, "--data", folder.toString(), "-c", ""))
                .forEach(text -> assertThat(text).contains("[2J").doesNotContainPattern(RAW_CONTROL));
    }

    @Test
    void aDiagramHasOnlyBoxesAndArrows() {
        String label = "\"]\n click op0 <img src=x> `[a](b)` %%{init}%% " + TEXT;

        String diagram = printed(false, "--explain=mermaid", "-c", "SELECT '" + label + "' || i FROM range(9) t(i)");

        assertThat(diagram).contains("click op0").doesNotContain("](");
        assertThat(diagram.lines().skip(1))
                .allMatch(line -> line.matches(" {2}\\w+( --> \\w+|\\[\"[^\"<>`%{\\p{Cntrl}]*\"])"));
    }

    @Test
    void theSpreadsheetFormatEscapesTextButNotNumbers() {
        String query = "SELECT '=1+1' AS \"@a\", -1 AS n, 'x;=2' AS b, '' AS c, NULL::VARCHAR AS d";

        assertThat(printed(false, "--format", "spreadsheet", "-c", query))
                .isEqualTo("'@a,n,b,c,d\n'=1+1,-1,\"x;=2\",\"\",\n");
    }
}
