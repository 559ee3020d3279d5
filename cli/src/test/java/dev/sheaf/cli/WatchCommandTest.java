package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WatchCommandTest {
    private static final String TICK =
            "CREATE RECURRING QUERY tick EVERY INTERVAL '20 milliseconds' AS SELECT 41 + 1 AS n;";

    @TempDir
    Path folder;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    /** Without {@code --for}, it watches until {@code last} has been printed, and then fails as a closed pipe does. */
    private int watch(String script, String last, String... options) throws IOException {
        var pipe = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                if (out.toString(UTF_8).contains(last)) {
                    throw new IOException("Broken pipe");
                }
                out.write(value);
            }
        };
        var arguments = new ArrayList<>(List.of(
                "watch", Files.writeString(folder.resolve("script.sql"), script).toString()));
        arguments.addAll(List.of(options));
        return Main.run(InputStream.nullInputStream(), pipe, err, arguments.toArray(String[]::new));
    }

    @Test
    void theExampleRunsUntilItsOutputCloses() throws IOException {
        String example = Files.readString(Path.of("../examples/watch/latency.sql"))
                .replace("'data/requests'", "'" + folder.resolve("requests") + "'");
        assertThat(watch(example, "\nsearch ")).isEqualTo(1);
        assertThat(out.toString(UTF_8))
                .contains("Stream requests", "Summary minutes window=60s", "last_minute at 2", "p99_millis", "\napi ");
        assertThat(err.toString(UTF_8)).isEqualToIgnoringNewLines("Error: Input or output failed: Broken pipe");
    }

    @Test
    void aFailingQueryIsReportedAndTheOthersGoOn() throws IOException {
        watch(
                "CREATE RECURRING QUERY bad EVERY INTERVAL '20 milliseconds' AS SELECT 1 / 0;" + TICK,
                "n\n42\nn\n42\n",
                "--format",
                "csv");
        assertThat(out.toString(UTF_8)).isEqualTo("n\n42\nn\n42\n");
        assertThat(err.toString(UTF_8)).contains("tick at ").containsPattern("Error in bad at .*Division by zero");
    }

    @Test
    void stopsAfterTheGivenTimeOrWhenThereIsNothingToWatch() throws IOException {
        assertThat(watch(TICK, "never", "--for", "0.1")).isZero();
        assertThat(err.toString(UTF_8)).isEmpty();
        assertThat(watch("SELECT 1", "never")).isZero();
        assertThat(err.toString(UTF_8)).contains("Nothing to watch");
        assertThat(watch(TICK, "never", "--for", "0")).isEqualTo(2);
    }
}
