package dev.sheaf.benchmarks.comparison;

import dev.sheaf.tpch.TpchQuery;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a database folder beside DuckDB's database file, both through JDBC and in this JVM. */
@Command(name = "StoredComparison", mixinStandardHelpOptions = true)
public final class StoredComparison implements Callable<Integer> {
    private static final int BATCH_ROWS = 100_000;
    private static final int EARLY_COMMIT = 100;

    /** The commits up to a measured one over which the mean is taken, so that it includes background work. */
    private static final int WINDOW = 64;

    @Option(names = "--sf", description = "Default: 1.")
    private BigDecimal factor = BigDecimal.ONE;

    @Option(
            names = "--data",
            description = "As for the comparison. The databases are made here too. Default: data/duckdb.")
    private Path root = Options.CHECKOUT.resolve("data/duckdb");

    @Option(names = "--rounds", description = "Timed rounds after one that is not. Default: 3.")
    private int rounds = 3;

    @Option(names = "--commits", description = "Default: 5000.")
    private int commits = 5000;

    private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);

    private interface Work {
        void run() throws SQLException;
    }

    private record Commits(double commit, double query) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new StoredComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        Path files = TpchTables.provide(root, factor, TpchTables.Layout.DEFAULT, out);
        Path scratch = Files.createTempDirectory(root, "stored");
        out.println("| Work | Sheaf, ms | Beside it | ms | Ratio |\n|---|---:|---|---:|---:|");
        try (Connection sheaf = DriverManager.getConnection("jdbc:sheaf:" + scratch.resolve("folder"));
                Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + scratch.resolve("file.duckdb"))) {
            compare("Loading SF" + factor, () -> load(sheaf, files), () -> load(duckdb, files), 1);
            compareQueries(sheaf, duckdb, files);
            compare("A JDBC batch of 100,000 rows", () -> insertBatch(sheaf), () -> insertBatch(duckdb), 1);
            compareCommits(sheaf, duckdb);
        } finally {
            try (Stream<Path> made = Files.walk(scratch)) {
                for (Path path : made.toList().reversed()) {
                    Files.delete(path);
                }
            }
        }
        return 0;
    }

    private void compare(String name, Work sheaf, Work duckdb, int timedRounds) throws SQLException {
        double[] millis = inTurns(List.of(sheaf, duckdb), timedRounds);
        print(name, millis[0], "DuckDB", millis[1]);
    }

    /** The median of each. */
    private static double[] inTurns(List<Work> rivals, int timedRounds) throws SQLException {
        var millis = new double[rivals.size()][1 + timedRounds];
        for (int round = 0; round <= timedRounds; round++) {
            for (int rival = 0; rival < rivals.size(); rival++) {
                millis[rival][round] = time(rivals.get(rival));
            }
        }
        return Stream.of(millis).mapToDouble(runs -> Timing.of(runs, 0).warm()).toArray();
    }

    private static double time(Work work) throws SQLException {
        long start = System.nanoTime();
        work.run();
        return Timing.millisSince(start);
    }

    private static void load(Connection database, Path files) throws SQLException {
        for (String table : TpchTables.NAMES) {
            Engine.execute(
                    database, "CREATE OR REPLACE TABLE " + table + " AS FROM " + TpchTables.literal(files, table));
        }
    }

    private void compareQueries(Connection sheaf, Connection duckdb, Path files) throws SQLException {
        try (Connection plain = Engine.SHEAF.connect()) {
            for (String table : TpchTables.NAMES) {
                Engine.execute(
                        plain, "CREATE EXTERNAL TABLE " + table + " LOCATION " + TpchTables.literal(files, table));
            }
            Engine.execute(plain, "SET column_cache = off");
            Engine.execute(sheaf, "SET column_cache = off");
            var sums = new double[3];
            for (TpchQuery query : TpchQuery.all()) {
                var answers = new ArrayList<Answer>();
                double[] millis = inTurns(
                        Stream.of(sheaf, plain, duckdb)
                                .<Work>map(database -> () -> answers.add(answer(database, query.sql())))
                                .toList(),
                        rounds);
                Optional<String> difference = answers.getFirst().differenceFrom(answers.getLast());
                if (difference.isPresent()) {
                    throw new SQLException("Q" + query.number() + " differs: " + difference.get());
                }
                Arrays.setAll(sums, i -> sums[i] + millis[i]);
            }
            print("TPC-H, column cache off", sums[0], "Sheaf on plain Parquet", sums[1]);
            print("TPC-H, column cache off", sums[0], "DuckDB", sums[2]);
            Engine.execute(sheaf, "RESET column_cache");
        }
    }

    private static Answer answer(Connection database, String query) throws SQLException {
        try (Statement statement = database.createStatement()) {
            return Answer.of(statement.executeQuery(query));
        }
    }

    /** In a transaction, since DuckDB would otherwise commit each row. */
    private static void insertBatch(Connection database) throws SQLException {
        Engine.execute(database, "CREATE OR REPLACE TABLE batch (id BIGINT, name VARCHAR, amount DOUBLE)");
        database.setAutoCommit(false);
        try (PreparedStatement insert = database.prepareStatement("INSERT INTO batch VALUES (?, ?, ?)")) {
            for (int row = 0; row < BATCH_ROWS; row++) {
                insert.setLong(1, row);
                insert.setString(2, "name " + row);
                insert.setDouble(3, row / 4.0);
                insert.addBatch();
            }
            insert.executeBatch();
        }
        database.commit();
        database.setAutoCommit(true);
    }

    /** The early commits are to a new table after the late ones, so that the JIT has done as much for both. */
    private void compareCommits(Connection sheaf, Connection duckdb) throws SQLException {
        Commits late = commitRows(sheaf, "late", commits);
        Commits early = commitRows(sheaf, "early", EARLY_COMMIT);
        Commits theirs = commitRows(duckdb, "late", commits);
        print("Commit " + commits, late.commit, "Sheaf's commit " + EARLY_COMMIT, early.commit);
        print("Commit " + commits, late.commit, "DuckDB", theirs.commit);
        print("A query after it", late.query, "After Sheaf's commit " + EARLY_COMMIT, early.query);
        print("A query after it", late.query, "DuckDB", theirs.query);
    }

    private static Commits commitRows(Connection database, String table, int count) throws SQLException {
        Engine.execute(database, "CREATE TABLE " + table + " (id BIGINT, name VARCHAR)");
        double commit = 0;
        double query = 0;
        for (int row = 1; row <= count; row++) {
            String insert = "INSERT INTO %s VALUES (%d, 'name %d')".formatted(table, row, row);
            double millis = time(() -> Engine.execute(database, insert));
            if (row > count - WINDOW) {
                commit += millis;
                query += time(() -> answer(database, "SELECT sum(id), max(name) FROM " + table));
            }
        }
        return new Commits(commit / Math.min(count, WINDOW), query / Math.min(count, WINDOW));
    }

    private void print(String work, double own, String rival, double other) {
        out.printf(Locale.ROOT, "| %s | %.1f | %s | %.1f | %.2f |%n", work, own, rival, other, own / other);
    }
}
