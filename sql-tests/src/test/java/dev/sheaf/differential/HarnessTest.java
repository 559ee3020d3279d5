package dev.sheaf.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.optimizer.ExplainedPlan;
import dev.sheaf.optimizer.Optimizer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A harness that finds no difference is worth something only if it would find one. */
class HarnessTest {
    private static final DataSet DATA = DataSet.numbered(0);

    @Test
    void replayingChoicesWritesTheSameQueries() {
        trials().limit(200)
                .forEach(trial -> assertThat(trial.with(trial.choices()).sql()).isEqualTo(trial.sql()));
    }

    @Test
    void shrinksALongQueryAndItsTablesToWhatFails() {
        Predicate<Trial> fails = trial -> trial.sql().contains("FULL JOIN t1")
                && !trial.data().tables().get(1).rows().isEmpty();
        Trial trial = trials().filter(fails)
                .filter(found -> found.sql().length() > 600)
                .findFirst()
                .orElseThrow();

        Trial small = Shrinker.shrink(trial, fails);

        assertThat(small.sql()).contains("FULL JOIN t1").hasSizeLessThan(150);
        assertThat(small.data().tables().get(1).rows()).hasSize(1);
        assertThat(small.script()).contains("INSERT INTO t1").doesNotContain("PARQUET");
    }

    @Test
    void reportsRowsThatDiffer(@TempDir Path folder) {
        // DuckDB does not truncate this quotient.
        var trial =
                new Trial(DATA, Choices.plainest(""), List.of(new RandomQuery("SELECT 7 / 2", false)), Variation.NONE);
        try (var referee = new Referee(folder)) {
            assertThat(referee.judge(trial).difference().map(referee::describe))
                    .hasValueSatisfying(text -> assertThat(text).contains("[[3.5]]", "[[3]]"));
        }
    }

    @Test
    void comparesOrderMultiplicityAndEveryDigitOfADecimal() {
        assertThat(answer(false, 1, 2).matches(answer(false, 2L, new BigDecimal("1.00"))))
                .isTrue();
        assertThat(answer(true, 1, 2).matches(answer(true, 2, 1))).isFalse();
        assertThat(answer(false, 1, 1).matches(answer(false, 1))).isFalse();
        assertThat(answer(false, "NULL").matches(answer(false, (Object) null))).isFalse();
        assertThat(answer(false, new BigDecimal("1.000000000001")).matches(answer(false, 1)))
                .isFalse();
        assertThat(answer(false, 0.1 + 0.2).matches(answer(false, 0.3))).isTrue();
    }

    @Test
    void aFickleBudgetMakesSmallQueriesSpill(@TempDir Path folder) {
        var budget = new FickleBudget();
        try (var database = new ClientContext(InstantSource.system(), budget)) {
            database.set("temp_directory", folder.toString());
            List<Query> query = List.of(Query.parse("SELECT i % 7 FROM generate_series(1, 50000) s(i) GROUP BY 1"));
            assertThat(database.analyze(query)).doesNotContain("bytes_spilled");
            budget.setFickle(true, 0);
            assertThat(database.analyze(query)).contains("bytes_spilled");
        }
    }

    @Test
    void aSkippedRuleDoesNotRun() {
        try (var database = new ClientContext()) {
            List<Query> query = List.of(Query.parse("SELECT i FROM generate_series(1, 3) s(i) WHERE 1 = 2"));
            assertThat(database.explain(query, ExplainedPlan::text)).doesNotContain("1 = 2");
            database.skipRules(Set.copyOf(Optimizer.optionalRules()));
            assertThat(database.explain(query, ExplainedPlan::text)).contains("1 = 2");
        }
    }

    private static Stream<Trial> trials() {
        return LongStream.range(0, 100_000).mapToObj(seed -> Trial.generate(DATA, new Dice(seed), Variation.NONE));
    }

    private static Answer answer(boolean ordered, Object... column) {
        return Answer.of(
                Arrays.stream(column).map(value -> List.of(Answer.cell(value))).toList(), ordered);
    }
}
