package dev.sheaf.cli;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sheaf watch}: runs a script, and then prints the results of its recurring queries as they come. */
@Command(name = "watch", description = "Run a script, then print its recurring queries' results.", sortOptions = false)
final class WatchCommand implements Callable<Integer> {
    private final Terminal terminal;

    /** Completed early only if the output fails, as when the reader of a pipe has left. */
    private final CompletableFuture<Optional<UncheckedIOException>> end = new CompletableFuture<>();

    private volatile boolean hasFailed;

    @Parameters(paramLabel = "FILE", description = "A script that creates streams, summaries and recurring queries.")
    Path file = Path.of("");

    @Mixin
    DataFolder data = new DataFolder();

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    OutputFormat format = OutputFormat.TABLE;

    @Option(names = "--for", paramLabel = "SECONDS", description = "Stop after this long, and not only at Ctrl-C.")
    double seconds = Double.POSITIVE_INFINITY;

    WatchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (!(seconds > 0)) {
            terminal.messages().println("--for must be a positive number of seconds, not " + seconds);
            return ExitCode.USAGE;
        }
        String script = ScriptText.read(file);
        try (Session session = Sheaf.open()) {
            settings.applyTo(session);
            data.registerIn(session, terminal.messages());
            session.stream(script, result -> format.print(result, terminal.results()));
            if (!hasRecurringQueries(session)) {
                terminal.messages().println("Nothing to watch: " + file + " has no CREATE RECURRING QUERY");
                return ExitCode.OK;
            }
            session.listen(this::print);
            Optional<UncheckedIOException> failure = end.completeOnTimeout(
                            Optional.empty(), (long) (seconds * 1000), TimeUnit.MILLISECONDS)
                    .join();
            // This waits for the result that is being printed, which closing would cut short.
            session.runDueQueries();
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
        return hasFailed ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private static boolean hasRecurringQueries(Session session) {
        return session.execute("EXPLAIN WORKLOAD").get(0).toList().stream()
                .anyMatch(line -> String.valueOf(line.get(0)).startsWith("Batch "));
    }

    /** A query's failure is reported, and it runs again at its next turn. Only a table has room for a heading. */
    private void print(String query, Instant time, Result result) {
        if (end.isDone()) {
            return;
        }
        String heading = query + " at " + time;
        try {
            if (format == OutputFormat.TABLE) {
                terminal.printPlan(heading + "\n");
            } else {
                terminal.messages().println(heading);
            }
            format.print(result, terminal.results());
        } catch (SheafException e) {
            hasFailed = true;
            terminal.messages().println("Error in " + heading + ": " + e.getMessage());
        } catch (IOException e) {
            end.complete(Optional.of(new UncheckedIOException(e)));
        } catch (UncheckedIOException e) {
            end.complete(Optional.of(e));
        }
    }
}
