package dev.sheaf.iceberg.folder;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.exec.memory.MemoryBudget;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A process that writes a folder. Its n-th transaction inserts, updates and deletes in two tables, and it prints n once that
 * is acknowledged. Now and then it merges and removes files.
 */
final class Teller implements AutoCloseable {
    static final String TABLES = """
            CREATE TABLE entry (teller INTEGER, n INTEGER, PRIMARY KEY (teller, n));
            CREATE TABLE total AS SELECT i AS teller, 0 AS n FROM range(5) r(i)""";

    /** The row of {@code total} to which all add, each in a statement that commits by itself. */
    static final int ALL = 4;

    static final int NEVER = -1;

    private final Process process;
    private final BufferedReader output;
    private int acknowledged;

    /** It halts at the step of its disk that has the number {@code fatalStep}. */
    Teller(Path folder, int id, int first, int count, int fatalStep) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xshare:auto",
                "-Xlog:disable",
                "-Xmx256m",
                "--enable-native-access=ALL-UNNAMED",
                // A process that is killed leaves the native libraries that it has unpacked.
                "-Djava.io.tmpdir=" + folder.getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                Teller.class.getName()));
        Stream.of(folder, id, first, count, fatalStep).forEach(argument -> command.add(argument.toString()));
        process = new ProcessBuilder(command)
                .redirectError(Redirect.appendTo(errorsOf(folder).toFile()))
                .start();
        output = process.inputReader();
        acknowledged = first - 1;
    }

    static Path errorsOf(Path folder) {
        return folder.resolveSibling("errors.txt");
    }

    static String transaction(int id, int n) {
        return """
                BEGIN;
                INSERT INTO entry VALUES (%1$d, %2$d), (%1$d, -%2$d);
                UPDATE total SET n = n + 1 WHERE teller = %1$d;
                DELETE FROM entry WHERE teller = %1$d AND n = 1 - %2$d;
                COMMIT""".formatted(id, n);
    }

    /** Its entries in order, after {@code n} transactions. */
    static String entries(int n) {
        return IntStream.rangeClosed(0, n)
                .filter(_ -> n > 0)
                .mapToObj(i -> String.valueOf(i == 0 ? -n : i))
                .collect(Collectors.joining(" / "));
    }

    public static void main(String[] arguments) {
        int[] numbers = Stream.of(arguments).skip(1).mapToInt(Integer::parseInt).toArray();
        var stepsLeft = new AtomicInteger(numbers[3]);
        var disk = new SteppedDisk(() -> {
            if (stepsLeft.getAndDecrement() == 0) {
                Runtime.getRuntime().halt(137);
            }
        });
        try (DatabaseInstance database = disk.open(Path.of(arguments[0]), new MemoryBudget(1 << 27))) {
            ClientContext session = database.connect();
            for (int n = numbers[1]; n < numbers[1] + numbers[2]; n++) {
                session.execute(transaction(numbers[0], n), new Cancellation());
                System.out.println(n);
                if (numbers[3] == NEVER) {
                    String upkeep = List.of("", "OPTIMIZE entry", "", "OPTIMIZE total; VACUUM")
                            .get((n + numbers[0]) % 4);
                    session.execute(
                            "UPDATE total SET n = n + 1 WHERE teller = " + ALL + ";" + upkeep, new Cancellation());
                }
            }
        }
    }

    /** Waits for the next acknowledgement, and gives false if the process has ended instead. */
    boolean awaitCommit() throws IOException {
        String line = output.readLine();
        if (line != null) {
            acknowledged = Integer.parseInt(line);
        }
        return line != null;
    }

    /** The last transaction that was acknowledged before the process ended. */
    int awaitEnd() throws IOException, InterruptedException {
        while (awaitCommit()) {
            // Each line counts.
        }
        process.waitFor();
        return acknowledged;
    }

    int exitValue() {
        return process.exitValue();
    }

    /** Through its handle, since the process itself would close the pipe with what is still in it. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
