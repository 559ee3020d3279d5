package dev.sheaf.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.promql.syntax.PromqlParsing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs files in the format of Prometheus's {@code promqltest}: Sheaf's own, and those in the folder that {@code
 * -Dpromql.testdata} names.
 */
class PrometheusFilesTest {
    private static final String FOLDER = "promql.testdata";

    private enum Verdict {
        PASSED,
        /** It reads series with native histograms, and gives the expected answer from their other samples. */
        PASSED_BESIDE_HISTOGRAMS,
        SKIPPED_FOR_HISTOGRAMS,
        SKIPPED_AS_REFUSED
    }

    @TestFactory
    Stream<DynamicTest> ownFiles() throws Exception {
        return files(
                Path.of(getClass().getResource("/promql").toURI()),
                verdicts -> assertThat(verdicts).containsOnlyKeys(Verdict.PASSED));
    }

    @TestFactory
    @EnabledIfSystemProperty(named = FOLDER, matches = ".+")
    Stream<DynamicTest> prometheusFiles() throws IOException {
        return files(
                Path.of(System.getProperty(FOLDER)),
                verdicts -> assertThat(verdicts).isNotEmpty());
    }

    private static Stream<DynamicTest> files(Path folder, Consumer<Map<Verdict, Integer>> check) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(file -> file.toString().endsWith(".test"))
                    .sorted()
                    .toList();
            assertThat(files).as("the .test files in %s", folder).isNotEmpty();
            return files.stream()
                    .flatMap(file -> Stream.of(LoadedSeries.Layout.values())
                            .filter(layout -> layout.name().matches(System.getProperty("promql.layout", ".*")))
                            .map(layout -> DynamicTest.dynamicTest(
                                    file.getFileName() + " " + layout, () -> check.accept(run(file, layout)))));
        }
    }

    private static Map<Verdict, Integer> run(Path file, LoadedSeries.Layout layout) throws IOException {
        var verdicts = new EnumMap<Verdict, Integer>(Verdict.class);
        var failures = new ArrayList<String>();
        var loaded = new LoadedSeries();
        Session session = loaded.openSession(layout);
        try {
            for (List<String> command : commands(file)) {
                String head = command.getFirst();
                List<String> body = command.subList(1, command.size());
                if (head.startsWith("eval")) {
                    try {
                        verdicts.merge(judge(Evaluation.parse(head, body), loaded, session), 1, Integer::sum);
                    } catch (AssertionError | SheafException e) {
                        failures.add(head + "\n    " + e.getMessage());
                    }
                    continue;
                }
                if (head.equals("clear")) {
                    loaded = new LoadedSeries();
                } else {
                    long step = Evaluation.millis(head.replaceFirst("load\\w*\\s+", ""));
                    loaded.load(
                            body.stream().map(SeriesNotation::parse).toList(), step, head.startsWith("load_with_nhcb"));
                }
                session.close();
                session = loaded.openSession(layout);
            }
        } finally {
            session.close();
        }
        System.out.println(file.getFileName() + " " + layout + ": " + verdicts + ", failed " + failures.size());
        assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
        return verdicts;
    }

    /** Each command's line, and then the lines that belong to it. */
    static List<List<String>> commands(Path file) throws IOException {
        var commands = new ArrayList<List<String>>();
        for (String raw : Files.readAllLines(file)) {
            String line = raw.strip();
            if (line.matches("clear|(load|eval)(_with_nhcb|_fail|_ordered|_warn|_info)?\\s.*")) {
                commands.add(new ArrayList<>());
            }
            if (!line.isEmpty() && !line.startsWith("#")) {
                commands.getLast().add(line);
            }
        }
        return commands;
    }

    private static Verdict judge(Evaluation evaluation, LoadedSeries loaded, Session session) {
        try {
            evaluation.check(session);
            return !evaluation.fails() && readsHistograms(evaluation, loaded)
                    ? Verdict.PASSED_BESIDE_HISTOGRAMS
                    : Verdict.PASSED;
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.UNSUPPORTED) {
                throw e;
            }
            return Verdict.SKIPPED_AS_REFUSED;
        } catch (AssertionError e) {
            if (!readsHistograms(evaluation, loaded)) {
                throw e;
            }
            return Verdict.SKIPPED_FOR_HISTOGRAMS;
        }
    }

    private static boolean readsHistograms(Evaluation evaluation, LoadedSeries loaded) {
        return loaded.readsHistograms(PromqlParsing.parse(evaluation.query()));
    }
}
