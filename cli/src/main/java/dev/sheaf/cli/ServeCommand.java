package dev.sheaf.cli;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.database.ServerLauncher;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sheaf serve}: serves one database until the process is told to stop. */
@Command(
        name = "serve",
        description = "Serve a database over Arrow Flight SQL and HTTP.",
        sortOptions = false,
        footer = {
            "",
            "The token is SHEAF_TOKEN, and the one that can only read is SHEAF_READ_TOKEN. Without SHEAF_TOKEN, both are "
                    + "generated and kept in files."
        })
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final @Nullable ServerLauncher<Database> server;

    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description = "The database folder. Without it, the database is in memory.")
    @Nullable
    Path folder;

    @Mixin
    DataFolder data = new DataFolder();

    @Mixin
    SettingOptions settings = new SettingOptions();

    private ServeCommand(Terminal terminal, @Nullable ServerLauncher<Database> server) {
        this.terminal = terminal;
        this.server = server;
    }

    @SuppressWarnings("unchecked") // There is one class of database.
    static CommandLine withServerOptions(Terminal terminal) {
        ServerLauncher<Database> server =
                ServiceLoader.load(ServerLauncher.class).findFirst().orElse(null);
        var command = new CommandLine(new ServeCommand(terminal, server));
        return server == null ? command : command.addMixin("server", server);
    }

    @Override
    public Integer call() {
        if (server == null) {
            throw new SheafException(ErrorKind.UNSUPPORTED, "Serving needs dev.sheaf:sheaf-server on the class path");
        }
        var stopping = new CompletableFuture<Boolean>();
        var stopped = new CompletableFuture<Boolean>();
        try (Database database = folder == null ? Sheaf.database() : Sheaf.database(folder)) {
            prepare(database);
            // The JVM ends when its hooks do, so this one waits for the server and the database to close.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stopping.complete(true);
                stopped.join();
            }));
            server.serve(
                    database,
                    data.folders.stream().map(Path::toString).toList(),
                    new PrintWriter(terminal.results()),
                    stopping::join);
        } finally {
            stopped.complete(true);
        }
        return ExitCode.OK;
    }

    private void prepare(Database database) {
        settings.settings.forEach(database::set);
        try (Session session = database.connect()) {
            data.registerAsViewsIn(session, terminal.messages());
        }
    }
}
