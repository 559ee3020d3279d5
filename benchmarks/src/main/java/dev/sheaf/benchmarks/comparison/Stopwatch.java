package dev.sheaf.benchmarks.comparison;

import dev.sheaf.database.catalog.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Times a trial in a new session of each engine. The engines take turns query by query, so that whatever else slows the
 * machine slows both. Every answer is compared, outside the timed part.
 */
final class Stopwatch {
    private Stopwatch() {}

    static Measurement measure(Trial trial, Scale scale, int threads, Map<String, String> sheafSettings)
            throws SQLException {
        List<List<String>> units = trial.units();
        int runs = 1 + scale.warmups() + scale.rounds();
        var sheafMillis = new double[units.size()][runs];
        var duckdbMillis = new double[units.size()][runs];
        try (Connection sheaf = Engine.SHEAF.connect();
                Connection duckdb = Engine.DUCKDB.connect()) {
            prepare(sheaf, scale, threads, sheafSettings);
            prepare(duckdb, scale, threads, Map.of());
            for (int run = 0; run < runs; run++) {
                for (int unit = 0; unit < units.size(); unit++) {
                    long start = System.nanoTime();
                    List<Answer> own = Engine.SHEAF.answer(sheaf, units.get(unit));
                    sheafMillis[unit][run] = Timing.millisSince(start);
                    start = System.nanoTime();
                    List<Answer> others = Engine.DUCKDB.answer(duckdb, units.get(unit));
                    duckdbMillis[unit][run] = Timing.millisSince(start);
                    requireSame(own, others, trial, unit);
                }
            }
        }
        return new Measurement(trial, scale, timings(sheafMillis, scale), timings(duckdbMillis, scale));
    }

    private static void prepare(Connection connection, Scale scale, int threads, Map<String, String> settings)
            throws SQLException {
        Engine.execute(connection, "SET threads = " + threads);
        for (String table : Tables.NAMES) {
            Engine.execute(connection, "CREATE VIEW " + table + " AS FROM " + Tables.literal(scale.folder(), table));
        }
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            Engine.execute(connection, "SET " + setting.getKey() + " = " + SqlText.string(setting.getValue()));
        }
    }

    private static void requireSame(List<Answer> own, List<Answer> others, Trial trial, int unit) throws SQLException {
        for (int query = 0; query < own.size(); query++) {
            Optional<String> difference = own.get(query).differenceFrom(others.get(query));
            if (difference.isPresent()) {
                throw new SQLException("Sheaf and DuckDB differ on query " + (unit + query + 1) + " of \""
                        + trial.title() + "\": " + difference.get());
            }
        }
    }

    private static List<Timing> timings(double[][] millis, Scale scale) {
        return Arrays.stream(millis)
                .map(runs -> Timing.of(runs, scale.warmups()))
                .toList();
    }
}
