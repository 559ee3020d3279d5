package dev.sheaf.cli;

import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** The entry point of the {@code sheaf} command. Exits with 0, with 1 when the work fails, or with 2 on bad arguments. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // System.out would hide a failed write, so that a full disk would pass for success.
        var out = new FileOutputStream(FileDescriptor.out);
        System.exit(run(Terminal.of(System.in, out, System.err, Terminal::isOutputAScreen), arguments));
    }

    static int run(InputStream in, OutputStream out, OutputStream err, String... arguments) {
        return run(Terminal.of(in, out, err, () -> false), arguments);
    }

    /**
     * Picocli takes longer to start than a small query takes to run, and longer for each subcommand that it models. So
     * it gets only the arguments that need it, and the subcommands only when one of them, or the help, may be wanted.
     */
    static int run(Terminal terminal, String... arguments) {
        Optional<SheafCommand> onlySql = SheafCommand.ofOnlySql(terminal, arguments);
        if (onlySql.isPresent()) {
            try {
                return onlySql.get().call();
            } catch (SheafException | UncheckedIOException | IOException e) {
                return report(e, terminal);
            }
        }
        boolean startsWithName = arguments.length > 0 && !arguments[0].startsWith("-");
        if (startsWithName
                || Stream.of(arguments).anyMatch(word -> word.startsWith("-h") || word.startsWith("--help"))) {
            return withSubcommands(terminal).execute(arguments);
        }
        return configure(new CommandLine(new SheafCommand(terminal)), terminal)
                .setParameterExceptionHandler(
                        (_, _) -> withSubcommands(terminal).execute(arguments))
                .execute(arguments);
    }

    private static CommandLine withSubcommands(Terminal terminal) {
        CommandLine command = new CommandLine(new SheafCommand(terminal))
                .addSubcommand(new PromqlCommand(terminal))
                .addSubcommand(ServeCommand.withServerOptions(terminal))
                .addSubcommand(new TpchCommand(terminal))
                .addSubcommand(new WatchCommand(terminal))
                .addSubcommand(SubstraitCommand.withSubcommands(terminal));
        return configure(command, terminal);
    }

    /** Picocli applies these to the subcommands that have been added so far. */
    private static CommandLine configure(CommandLine command, Terminal terminal) {
        return command.setOut(new PrintWriter(terminal.results(), true))
                .setErr(terminal.messages())
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, terminal));
    }

    private static int report(Exception failure, Terminal terminal) {
        String message = switch (failure) {
            case SheafException e -> e.getMessage();
            case UncheckedIOException e when e.getCause() != null -> describe(e.getCause());
            case IOException e -> describe(e);
            default -> throw failure instanceof RuntimeException bug ? bug : new IllegalStateException(failure);
        };
        terminal.messages().println("Error: " + message);
        return ExitCode.SOFTWARE;
    }

    private static String describe(IOException failure) {
        return "Input or output failed: " + FileErrors.reason(failure);
    }
}
