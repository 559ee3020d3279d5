package dev.sheaf.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No kind of skipping may change an answer. Run more seeds with {@code -Dsheaf.pruning.seeds=500}. */
class PruningPropertyTest {
    private static final List<String> SETTINGS =
            List.of("pruning", "aggregate_dynamic_filter", "topk_dynamic_filter", "join_dynamic_filter");
    private static final int QUERIES_PER_SEED = 50;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("sheaf.pruning.seeds", 16));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void answersAreTheSameWithEverythingOnAndOff(int seed, @TempDir Path folder) throws IOException {
        var random = new Random(new SplittableRandom(seed).nextLong());
        new RandomTable(random).writeTo(folder);
        var queries = new RandomQueries(random);
        try (Session off = Sheaf.open();
                Session on = Sheaf.open()) {
            SETTINGS.forEach(setting -> off.set(setting, "false"));
            // A table in memory has no statistics at all, so not even its MIN and MAX come from footers.
            off.execute("CREATE TABLE t AS SELECT * FROM '" + folder + "'").close();
            on.register("t", folder);
            on.set("threads", String.valueOf(1 + seed % 8));
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                String sql = queries.next();
                List<String> expected = rows(off, sql);
                SETTINGS.forEach(setting -> on.set(setting, "true"));
                assertThat(rows(on, sql)).as(sql).isEqualTo(expected);
                List<String> disabled =
                        SETTINGS.stream().filter(_ -> random.nextInt(3) > 0).toList();
                disabled.forEach(setting -> on.set(setting, "false"));
                assertThat(rows(on, sql)).as("%s, without %s", sql, disabled).isEqualTo(expected);
            }
        }
    }

    /** The zeros are equal, so either is a right minimum. */
    private static List<String> rows(Session session, String sql) {
        try (Result result = session.sql(sql).execute()) {
            return result.toList().stream()
                    .map(row -> row.toString().replaceAll("-0\\.0\\b", "0.0"))
                    .toList();
        } catch (SheafException failure) {
            throw new AssertionError(sql, failure);
        }
    }
}
