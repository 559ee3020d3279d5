package dev.sheaf.differential;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs trials on both engines. Sheaf must answer every query, as DuckDB does, and the same under the variation. */
final class Referee implements AutoCloseable {
    private final DuckDbEngine duckDb = new DuckDbEngine();
    private final SheafEngine sheaf;

    /** Sheaf's answer to a query, and the one that it should have matched. */
    record Difference(RandomQuery query, Variation variation, Answer expected, Answer actual) {
        /** Shrinking must not wander from one fault to another. */
        boolean resembles(Difference other) {
            return variation.equals(other.variation) && actual.failed() == other.actual.failed();
        }
    }

    /** DuckDB refuses some queries, such as correlated outer joins, so {@code compared} counts those that it answered. */
    record Verdict(int compared, int withRows, Optional<Difference> difference) {}

    Referee(Path folder) {
        sheaf = new SheafEngine(folder);
    }

    Verdict judge(Trial trial) {
        for (Table table : trial.data().tables()) {
            if (trial.reads(table)) {
                duckDb.load(table);
                sheaf.load(table);
            }
        }
        List<RandomQuery> queries = trial.queries();
        List<Answer> oracle = queries.stream()
                .map(query -> duckDb.answer(query, trial.data().large()))
                .toList();
        List<Answer> plain = sheaf.answers(queries, Variation.NONE);
        List<Answer> varied = sheaf.answers(queries, trial.variation());
        var differences = new ArrayList<Difference>();
        for (int i = 0; i < queries.size(); i++) {
            if (oracle.get(i).failed() ? plain.get(i).failed() : !plain.get(i).matches(oracle.get(i))) {
                differences.add(new Difference(queries.get(i), Variation.NONE, oracle.get(i), plain.get(i)));
            } else if (!varied.get(i).matches(plain.get(i))) {
                differences.add(new Difference(queries.get(i), trial.variation(), plain.get(i), varied.get(i)));
            }
        }
        return new Verdict(
                (int) oracle.stream().filter(answer -> !answer.failed()).count(),
                (int) oracle.stream().filter(answer -> !answer.rows().isEmpty()).count(),
                differences.stream().findFirst());
    }

    /** Describes a difference in the trial that was judged last. */
    String describe(Difference difference) {
        Answer expected = difference.expected();
        Answer actual = difference.actual();
        boolean againstDuckDb = difference.variation().equals(Variation.NONE);
        // A second opinion, for whoever must decide which engine is wrong.
        boolean doubtful = againstDuckDb
                && Stream.of(false, true)
                        .anyMatch(optimized ->
                                duckDb.answer(difference.query(), optimized).matches(actual));
        return "-- " + (againstDuckDb ? "DuckDB" : "Sheaf") + ": " + expected.describeBeside(actual)
                + "\n-- " + difference.variation() + ": " + actual.describeBeside(expected)
                + (doubtful ? "\n-- With its optimizer switched the other way, DuckDB agrees with Sheaf" : "");
    }

    @Override
    public void close() {
        try (duckDb) {
            sheaf.close();
        }
    }
}
