package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Runs the examples in a JVM of its own, because they name files relative to the working directory. Each gets a fresh
 * session with the TPC-H tables and those of {@code examples.sql}.
 */
final class ExampleRunner {
    private static final Path DATA = Path.of("data/tpch-sf1");

    private ExampleRunner() {}

    /** Takes the README, and then the names of the compiled examples. Prints a line for each example that fails. */
    public static void main(String[] arguments) throws IOException {
        sheaf(List.of("tpch", "--sf", "0.01", "--runs", "1", "--query", "6"));
        Files.move(Path.of("data/tpch-sf0.01"), DATA);

        for (ExamplePage page : ExamplePage.all(Path.of(arguments[0]))) {
            page.commands().forEach(ExampleRunner::sheaf);
        }
        String tables;
        try (InputStream script = ExampleRunner.class.getResourceAsStream("examples.sql")) {
            tables = new String(script.readAllBytes(), UTF_8);
        }
        var data = new DataFolder();
        data.folders.add(DATA);
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            try (Session session = Sheaf.open()) {
                data.registerIn(session, new PrintWriter(System.err, true, UTF_8));
                session.execute(tables).close();
                Class.forName(name)
                        .asSubclass(Callable.class)
                        .getConstructor(Session.class)
                        .newInstance(session)
                        .call();
            } catch (Exception e) {
                System.err.println("FAILED " + name + ": " + e);
            }
        }
    }

    private static void sheaf(List<String> arguments) {
        String[] words = arguments.toArray(String[]::new);
        if (Main.run(InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, words) != 0) {
            System.err.println("FAILED sheaf " + arguments);
        }
    }
}
