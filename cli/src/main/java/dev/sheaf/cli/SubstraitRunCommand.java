package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.substrait.Substrait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sheaf substrait run}: runs the roots of a plan as one batch, and prints their rows in order. */
@Command(name = "run", description = "Run a Substrait plan, binary or JSON.", sortOptions = false)
final class SubstraitRunCommand implements Callable<Integer> {
    /** A binary plan may begin with a line feed and a brace, but goes on with the tag of a field. */
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*\\{\\s*(\"|}|$)");

    private final Terminal terminal;

    @Parameters(paramLabel = "PLAN", description = "The plan's file.")
    Path file = Path.of("");

    @Mixin
    DataFolder data = new DataFolder();

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Mixin
    BatchOutput output = new BatchOutput();

    SubstraitRunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        byte[] plan = read();
        try (Session session = Sheaf.open()) {
            settings.applyTo(session);
            data.registerIn(session, terminal.messages());
            List<DataFrame> frames = JSON_START.matcher(new String(plan, UTF_8)).lookingAt()
                    ? Substrait.fromJson(session, ScriptText.decode(plan, file.toString()))
                    : Substrait.fromBytes(session, plan);
            output.run(session, frames, terminal);
        }
        return ExitCode.OK;
    }

    private byte[] read() {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw FileErrors.of("Cannot read " + file, e);
        }
    }
}
