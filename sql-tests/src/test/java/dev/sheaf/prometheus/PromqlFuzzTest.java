package dev.sheaf.prometheus;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.fuzz.Fuzzer;
import dev.sheaf.fuzz.Mutator;
import dev.sheaf.promql.syntax.PromqlParsing;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Damaged queries of Sheaf's own test files must give rows or a clear error. {@code -Dfuzz.seconds} runs it for longer. */
class PromqlFuzzTest {
    private final List<String> queries = new ArrayList<>();
    private final LoadedSeries series = new LoadedSeries();

    @BeforeEach
    void readTestFiles() throws Exception {
        for (String name : List.of("vectors", "windows")) {
            Path file =
                    Path.of(getClass().getResource("/promql/" + name + ".test").toURI());
            for (List<String> command : PrometheusFilesTest.commands(file)) {
                List<String> body = command.subList(1, command.size());
                if (command.getFirst().startsWith("eval")) {
                    queries.add(Evaluation.parse(command.getFirst(), body).query());
                } else {
                    series.load(body.stream().map(SeriesNotation::parse).toList(), 10_000, false);
                }
            }
        }
    }

    /** One time in four, a query first takes another in the place of a metric's name. */
    private String mutant(Random random) {
        String query = Mutator.pick(random, queries);
        if (random.nextInt(4) == 0) {
            String inner = Matcher.quoteReplacement("(" + Mutator.pick(random, queries) + ")");
            return query.replaceFirst("\\b(used|size|jobs|level)\\b(\\{.*?})?", inner)
                    .replaceAll("\\)\\[(\\w+)]", ")[$1:10s]");
        }
        return Mutator.text(random, query, queries);
    }

    @Test
    void theParserAcceptsOrExplains() {
        Fuzzer.run(5_000, this::mutant, PromqlParsing::parse);
    }

    @Test
    void whatParsesRunsOrExplains() {
        try (Session session = series.openSession(LoadedSeries.Layout.MIXED)) {
            Fuzzer.run(400, this::mutant, query -> {
                Instant end = Instant.ofEpochSecond(50);
                DataFrame frame = query.length() % 2 == 0
                        ? session.promql(query, end)
                        : session.promql(query, Instant.EPOCH, end, Duration.ofSeconds(25));
                frame.execute().toList();
            });
        }
    }
}
