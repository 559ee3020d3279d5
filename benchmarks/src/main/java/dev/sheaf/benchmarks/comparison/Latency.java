package dev.sheaf.benchmarks.comparison;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What {@code SELECT 1} costs: in a warm session, and in a new process. */
final class Latency {
    private static final String QUERY = "SELECT 1";
    private static final int WARMUPS = 2_000;
    private static final int QUERIES = 1_000;
    private static final int PROCESSES = 5;

    private Latency() {}

    private interface Work {
        /** Gives the query's one value. */
        String run() throws IOException, SQLException, InterruptedException;
    }

    static Timing ofApi() throws IOException, SQLException, InterruptedException {
        try (Session session = Sheaf.open()) {
            return time(WARMUPS, QUERIES, () -> {
                try (Result result = session.sql(QUERY).execute()) {
                    return String.valueOf(result.toList().getFirst().get(0));
                }
            });
        }
    }

    static Timing ofJdbc(Engine engine) throws IOException, SQLException, InterruptedException {
        try (Connection connection = engine.connect()) {
            return time(WARMUPS, QUERIES, () -> ask(engine, connection));
        }
    }

    private static String ask(Engine engine, Connection connection) throws SQLException {
        return String.valueOf(engine.answer(connection, List.of(QUERY))
                .getFirst()
                .rows()
                .getFirst()
                .getFirst());
    }

    /** A run that is not timed lets the launcher build the command and its start-up cache. */
    static Timing ofLauncher(Path launcher) throws IOException, SQLException, InterruptedException {
        lastLine(List.of(launcher.toString(), "-c", QUERY));
        return time(0, PROCESSES, () -> lastLine(List.of(launcher.toString(), "-c", QUERY)));
    }

    /** A new JVM that asks DuckDB's driver, since DuckDB's own command is no Maven artifact. */
    static Timing ofDuckDbProcess() throws IOException, SQLException, InterruptedException {
        return time(0, PROCESSES, () -> lastLine(Processes.java(Latency.class, List.of())));
    }

    /** The process that {@link #ofDuckDbProcess} times. */
    static void main() throws SQLException {
        try (Connection connection = Engine.DUCKDB.connect()) {
            System.out.println(ask(Engine.DUCKDB, connection));
        }
    }

    private static String lastLine(List<String> command) throws IOException, InterruptedException {
        String output = Processes.output(command);
        return output.substring(output.lastIndexOf('\n') + 1);
    }

    private static Timing time(int warmups, int runs, Work work)
            throws IOException, SQLException, InterruptedException {
        var millis = new double[1 + warmups + runs];
        for (int run = 0; run < millis.length; run++) {
            long start = System.nanoTime();
            String value = work.run();
            millis[run] = Timing.millisSince(start);
            if (!value.equals("1")) {
                throw new SQLException(QUERY + " gave " + value);
            }
        }
        return Timing.of(millis, warmups);
    }
}
