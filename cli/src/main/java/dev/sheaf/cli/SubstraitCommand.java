package dev.sheaf.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code sheaf substrait}, which only groups its two subcommands. */
@Command(name = "substrait", description = "Write queries as a Substrait plan, or run one.")
final class SubstraitCommand {
    private SubstraitCommand() {}

    static CommandLine withSubcommands(Terminal terminal) {
        return new CommandLine(new SubstraitCommand())
                .addSubcommand(new SubstraitExportCommand(terminal))
                .addSubcommand(new SubstraitRunCommand(terminal));
    }
}
