package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ShellTest {
    @AutoClose
    final Session session = Sheaf.open();

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private Terminal typing(String keys) throws IOException {
        return new DumbTerminal(
                "test", Terminal.TYPE_DUMB, new ByteArrayInputStream(keys.getBytes(UTF_8)), output, UTF_8);
    }

    private String run(Terminal terminal) throws IOException {
        try (terminal) {
            new Shell(session, terminal, null, folder.resolve("history")).run();
        }
        return output.toString(UTF_8);
    }

    private String fitted(String query, int width, int height) {
        try (Result result = session.sql(query).execute()) {
            return FittedTable.of(result.columns(), result.rows(), width, height);
        }
    }

    @Test
    void runsEntriesOfSeveralLinesAndOutlivesMistakes() throws IOException {
        String shown = run(typing("""
                CREATE TABLE t AS
                SELECT 'a\\b;' AS s WHERE 1 != 2;
                SELECT nothing;
                .bogus
                .timer maybe
                .schema t
                FROM t;
                .quit
                SELECT 'unreached';
                """));
        assertThat(shown)
                .containsSubsequence(
                        "1 row written\nTime: ",
                        "Error: Unknown column",
                        "Error: Unknown command .bogus",
                        "Error: Usage: .timer on|off",
                        "t\n  s VARCHAR\n",
                        "s\n----\na\\b;\n(1 row)\n")
                .doesNotContain("unreached");
        assertThat(folder.resolve("history")).content().contains("FROM t;");
    }

    @Test
    void keepsSecretsOutOfItsHistory() throws IOException {
        run(
                typing(
                        "SELECT 1 AS secret;\nCREATE SECRET s (TYPE s3,\nKEY_ID 'k', SECRET 'hush');\nCRATE x (SECRET 'hush');\n"));
        assertThat(folder.resolve("history")).content().contains("AS secret;").doesNotContain("hush");
    }

    @Test
    void listsTables() throws IOException {
        assertThat(run(typing("CREATE TABLE trips (fare INT);\n.tables\n.schema\n")))
                .containsSubsequence("--\ntrips", "trips\n  fare INTEGER\n");
        assertThat(new SessionNames(session).functions())
                .contains("sum", "upper")
                .doesNotContain("+");
    }

    @Test
    void escapesControlCharactersInEveryFormatAndInErrors() throws IOException {
        String shown = run(typing("""
                .timer off
                .format csv
                SELECT chr(27) || 'c' AS x;
                SELECT CAST(chr(27) || 'd' AS INT);
                """));
        assertThat(shown).contains("x\n\\x1Bc\n", "Error: ").doesNotContain("\u001B", "Time: ");
    }

    @Test
    void controlCCancelsOnlyTheRunningQuery() throws IOException {
        Terminal terminal = typing("""
                CREATE TABLE t AS SELECT sum(i % 7) FROM generate_series(1, 1000000000000) g(i);
                SELECT 6 * 7 AS answer;
                """);
        var pressed = CompletableFuture.supplyAsync(() -> {
            double share;
            while ((share = session.progress().orElse(0)) == 0) {
                LockSupport.parkNanos(1_000_000);
            }
            terminal.raise(Terminal.Signal.INT);
            return share;
        });
        assertThat(run(terminal)).containsSubsequence("Error: The query was cancelled", "42\n");
        assertThat(pressed.join()).isLessThan(1);
        assertThat(session.progress()).isEmpty();
    }

    @Test
    void keepsTheFirstAndLastRowsAndTheFirstColumns() {
        assertThat(fitted(
                        "SELECT i, repeat('日', 30) AS wide, repeat('x', 30) AS dropped FROM generate_series(1, 1000) g(i)",
                        30,
                        11))
                .isEqualTo("""
                           i | wide
                        -----+------------------------
                           1 | 日日日日日日日日日日日…
                           2 | 日日日日日日日日日日日…
                        …
                         999 | 日日日日日日日日日日日…
                        1000 | 日日日日日日日日日日日…
                        (1,000 rows, 4 shown; 3 columns, 2 shown)
                        """);
        assertThat(fitted("SELECT 123456 AS n, 7 AS m", 3, 1)).startsWith("  n\n---\n12…\n");
    }

    @Test
    void theProgressBarGivesWayToText() {
        var text = new StringWriter();
        var screen = new Screen(new PrintWriter(text));
        String bar = ProgressBar.text(0.25, Duration.ofSeconds(3));
        screen.showStatus(bar);
        screen.write("half a line");
        screen.showStatus(bar);
        assertThat(bar).isEqualTo("[######..................]  25% 3 s");
        assertThat(text).hasToString("\r" + bar + "\r" + " ".repeat(bar.length()) + "\rhalf a line");
    }
}
