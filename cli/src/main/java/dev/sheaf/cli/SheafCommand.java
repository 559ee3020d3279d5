package dev.sheaf.cli;

import dev.sheaf.Database;
import dev.sheaf.ExplainMode;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sheaf} without a subcommand: runs SQL scripts or the shell in one session. */
@Command(
        name = "sheaf",
        description = "Runs SQL over Parquet files. Without -c or -f, opens a shell, or runs a piped script.",
        sortOptions = false,
        footer = {
            "  classpath  Print the class path of Sheaf and its dependencies.",
            "",
            "Example:",
            "  sheaf -c \"SELECT count(*) FROM 'trips/*.parquet'\""
        })
final class SheafCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description = "Keep tables in this database folder, which is created if it is missing.")
    @Nullable
    Path folder;

    @ArgGroup(multiplicity = "0..*")
    List<ScriptOption> scripts = new ArrayList<>();

    @Mixin
    DataFolder data = new DataFolder();

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    @Nullable
    OutputFormat format;

    @Option(
            names = "--explain",
            arity = "0..1",
            fallbackValue = "text",
            paramLabel = "MODE",
            description = "Show the plan of each run of queries, not its rows: text (the default), mermaid or analyze.")
    @Nullable
    ExplainMode explain;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    /** One {@code -c} or one {@code -f}. A group of the two keeps their order on the command line. */
    static final class ScriptOption {
        @Option(
                names = {"-c", "--command"},
                paramLabel = "SQL",
                description = "Run these statements. Repeatable.")
        String sql = "";

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "Run the statements in a file. Repeatable.")
        @Nullable
        Path file;

        String text() {
            return file == null ? sql : ScriptText.read(file);
        }
    }

    SheafCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The command for arguments that are nothing but {@code -c SQL}, any number of times. */
    static Optional<SheafCommand> ofOnlySql(Terminal terminal, String... arguments) {
        var command = new SheafCommand(terminal);
        for (int at = 0; at < arguments.length; at += 2) {
            if (!arguments[at].equals("-c") || at + 1 == arguments.length || arguments[at + 1].startsWith("-")) {
                return Optional.empty();
            }
            var script = new ScriptOption();
            script.sql = arguments[at + 1];
            command.scripts.add(script);
        }
        return Optional.of(command);
    }

    @Override
    public Integer call() throws IOException {
        boolean isShell = scripts.isEmpty() && Terminal.isInteractive();
        if (isShell && explain != null) {
            terminal.messages().println("--explain needs a script. In the shell, put EXPLAIN before a query.");
            return ExitCode.USAGE;
        }
        List<String> texts = scripts.isEmpty() && !isShell
                ? List.of(ScriptText.decode(terminal.input().readAllBytes(), "standard input"))
                : scripts.stream().map(ScriptOption::text).toList();
        try (Database database = folder == null ? Sheaf.database() : Sheaf.database(folder);
                Session session = database.connect();
                var _ = new Pipes(session, scripts.isEmpty() ? null : terminal.input())) {
            settings.applyTo(session);
            data.registerIn(session, terminal.messages());
            if (isShell) {
                try (var console = TerminalBuilder.builder().system(true).build()) {
                    new Shell(session, console, format, Path.of(System.getProperty("user.home"), ".sheaf_history"))
                            .run();
                }
            }
            try (var interpreter =
                    new Interpreter(session, new ScriptConsole(session, terminal, explain), format, false)) {
                for (String text : texts) {
                    interpreter.run(text);
                }
            }
        }
        return ExitCode.OK;
    }
}
