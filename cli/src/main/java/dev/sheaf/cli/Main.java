package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.datasource.storage.FileErrors;
import dev.sheaf.error.SheafException;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** The entry point of the {@code sheaf} command. Exits with 0, with 1 when the work fails, or with 2 on bad arguments. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // System.out would hide a failed write, so that a full disk would pass for success.
        System.exit(run(System.in, new FileOutputStream(FileDescriptor.out), System.err, arguments));
    }

    static int run(InputStream in, OutputStream out, OutputStream err, String... arguments) {
        var terminal = new Terminal(
                in, new BufferedWriter(new OutputStreamWriter(out, UTF_8)), new PrintWriter(err, true, UTF_8));
        return new CommandLine(new SheafCommand(terminal))
                .addSubcommand(new TpchCommand(terminal))
                .addSubcommand(SubstraitCommand.withSubcommands(terminal))
                .setOut(new PrintWriter(terminal.results(), true))
                .setErr(terminal.messages())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, terminal))
                .execute(arguments);
    }

    private static int report(Exception failure, Terminal terminal) throws Exception {
        String message = switch (failure) {
            case SheafException e -> e.getMessage();
            case UncheckedIOException e when e.getCause() != null -> describe(e.getCause());
            case IOException e -> describe(e);
            default -> throw failure;
        };
        terminal.messages().println("Error: " + message);
        return ExitCode.SOFTWARE;
    }

    private static String describe(IOException failure) {
        return "Input or output failed: " + FileErrors.reason(failure);
    }
}
