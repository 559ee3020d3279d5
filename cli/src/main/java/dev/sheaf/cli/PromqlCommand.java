package dev.sheaf.cli;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sheaf promql}: runs PromQL queries as one batch, and prints their rows in order. */
@Command(
        name = "promql",
        description = "Run PromQL queries, as one batch, over the tables that are metrics.",
        sortOptions = false,
        footer = {
            "",
            "A TIME is a timestamp, such as 2026-01-01T00:50:00Z, or seconds since 1970.",
            "Example:",
            "  sheaf promql --data metrics 'sum by (job) (rate(requests[5m]))'"
        })
final class PromqlCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "QUERY",
            arity = "1..*",
            description = "A query. Put -- before one that starts with a minus.")
    List<String> queries = new ArrayList<>();

    @ArgGroup
    When when = new When();

    @Mixin
    DataFolder data = new DataFolder();

    @ArgGroup(multiplicity = "0..*")
    List<SheafCommand.ScriptOption> scripts = new ArrayList<>();

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Mixin
    BatchOutput output = new BatchOutput();

    /** One time, or a range of them. */
    static final class When {
        @Option(names = "--time", paramLabel = "TIME", description = "Evaluate at this time. The default is now.")
        @Nullable
        String time;

        @ArgGroup(exclusive = false)
        @Nullable
        TimeRange range;
    }

    static final class TimeRange {
        @Option(names = "--start", paramLabel = "TIME", required = true, description = "Evaluate from this time on.")
        String start = "";

        @Option(names = "--end", paramLabel = "TIME", required = true, description = "Evaluate up to this time.")
        String end = "";

        @Option(names = "--step", paramLabel = "DURATION", required = true, description = "Such as 15s, 1h30m or 60.")
        String step = "";
    }

    PromqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (Session session = Sheaf.open()) {
            settings.applyTo(session);
            data.registerIn(session, terminal.messages());
            for (SheafCommand.ScriptOption script : scripts) {
                session.stream(script.text(), result -> output.format.print(result, terminal.results()));
            }
            String time =
                    Objects.requireNonNullElseGet(when.time, () -> Instant.now().toString());
            output.run(
                    session,
                    queries.stream().map(query -> frame(session, query, time)).toList(),
                    terminal);
        }
        return ExitCode.OK;
    }

    private DataFrame frame(Session session, String query, String time) {
        TimeRange range = when.range;
        return range == null
                ? session.prepare("SELECT * FROM promql(?, ?)").query(query, time)
                : session.prepare("SELECT * FROM promql(?, ?, ?, ?)").query(query, range.start, range.end, range.step);
    }
}
