package dev.sheaf.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares Sheaf with DuckDB, and with itself under each {@link Variation}, on random queries. A trial and its tables
 * depend on the seed alone, so {@code -Ddifferential.seed=n -Ddifferential.count=1} repeats a failure.
 */
class RandomQueriesTest {
    private static final long FIRST_SEED = Long.getLong("differential.seed", 0);
    private static final int COUNT = Integer.getInteger("differential.count", 400);
    private static final int SEEDS_PER_DATA_SET = 100;
    private static final int SEEDS_PER_PROGRESS_LINE = 1000;
    private static final int MOST_FAILURES = Integer.getInteger("differential.failures", 10);

    @Test
    void answersAsDuckDbDoes(@TempDir Path folder) {
        var failures = new ArrayList<String>();
        int queries = 0;
        int compared = 0;
        int withRows = 0;
        long seed = FIRST_SEED;
        try (var referee = new Referee(folder)) {
            DataSet data = null;
            for (; queries < COUNT && failures.size() < MOST_FAILURES; seed++) {
                if (data == null || seed % SEEDS_PER_DATA_SET == 0) {
                    data = DataSet.numbered(seed / SEEDS_PER_DATA_SET);
                }
                Trial trial = Trial.generate(data, new Dice(seed), Variation.forSeed(seed));
                Referee.Verdict verdict = referee.judge(trial);
                if (seed % SEEDS_PER_PROGRESS_LINE == 0 && queries > 0) {
                    System.out.printf("Before seed %d: %d queries, %d compared%n", seed, queries, compared);
                }
                queries += trial.queries().size();
                compared += verdict.compared();
                withRows += verdict.withRows();
                if (verdict.difference().isPresent()) {
                    failures.add("-- Seed " + seed + "\n"
                            + reproduction(referee, trial, verdict.difference().get()));
                    System.out.println(failures.getLast() + "\n");
                }
            }
        }
        System.out.printf(
                "Seeds %d to %d: %d queries, %d compared with DuckDB, %d with rows, %d differences%n",
                FIRST_SEED, seed - 1, queries, compared, withRows, failures.size());

        assertThat(failures)
                .withFailMessage(() -> String.join("\n\n", failures))
                .isEmpty();
        assertThat(compared).as("queries that DuckDB answered").isGreaterThanOrEqualTo(queries * 9 / 10);
        assertThat(withRows).as("queries with rows").isGreaterThanOrEqualTo(queries / 2);
    }

    private static String reproduction(Referee referee, Trial trial, Referee.Difference difference) {
        Trial small = Shrinker.shrink(
                trial,
                edited -> referee.judge(edited)
                        .difference()
                        .filter(difference::resembles)
                        .isPresent());
        Optional<Referee.Difference> again = referee.judge(small).difference();
        return small.script() + "\n" + referee.describe(again.orElse(difference))
                + (again.isPresent() ? "" : "\n-- It does not fail every time");
    }
}
