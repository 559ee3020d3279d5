package dev.sheaf.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** An outside program that tests check against. {@code .ci/install-tools} puts each of {@code .ci/tools.txt} in place. */
public record Tool(Path program) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Where it is not installed, the calling test is skipped, or fails if {@code CI} is set. */
    public static Tool require(String name, String program) {
        String home =
                System.getenv().getOrDefault("SHEAF_TOOLS", System.getProperty("user.home") + "/.cache/sheaf-tools");
        Path path = Path.of(home, name, "bin", program);
        if (Files.isExecutable(path)) {
            return new Tool(path);
        }
        String reason = "This test needs " + name + ", but there is no " + path + ": run .ci/install-tools";
        if (System.getenv("CI") != null) {
            return fail(reason);
        }
        System.err.println("Skipped. " + reason);
        return abort(reason);
    }

    /** Runs it to its end, which must be a success, and gives its standard output. */
    public String run(Path directory, String... arguments) throws IOException, InterruptedException {
        Path output = Files.createTempFile("sheaf-tool", ".out");
        Path errors = Files.createTempFile("sheaf-tool", ".err");
        Process process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .directory(directory.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            if (!process.waitFor(PATIENCE)) {
                fail(program + " did not end: " + Files.readString(errors));
            }
            assertEquals(0, process.exitValue(), Files.readString(errors));
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
            Files.delete(output);
            Files.delete(errors);
        }
    }
}
