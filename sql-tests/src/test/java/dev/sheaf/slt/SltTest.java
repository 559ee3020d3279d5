package dev.sheaf.slt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every {@code .slt} file, once query by query and once in batches. {@code -Dslt=core/joins} keeps the files whose
 * path contains a match of that regular expression.
 */
class SltTest {
    private static final Path ROOT = Path.of("src/test/resources/slt");

    @TempDir
    Path scratch;

    @TestFactory
    List<DynamicTest> files() throws IOException {
        Pattern filter = Pattern.compile(System.getProperty("slt", ""));
        try (Stream<Path> tree = Files.walk(ROOT)) {
            List<DynamicTest> tests = tree.filter(file -> file.toString().endsWith(".slt"))
                    .filter(file ->
                            filter.matcher(ROOT.relativize(file).toString()).find())
                    .sorted()
                    .map(file -> dynamicTest(ROOT.relativize(file).toString(), () -> check(file)))
                    .toList();
            assertThat(tests).as("files that match '%s'", filter).isNotEmpty();
            return tests;
        }
    }

    private void check(Path file) throws IOException {
        for (boolean batched : List.of(false, true)) {
            List<String> faults = run(file, batched);
            assertThat(faults)
                    .withFailMessage("%s%s:%n%s", file, batched ? " in batches" : "", String.join("\n", faults))
                    .isEmpty();
        }
    }

    private List<String> run(Path file, boolean batched) throws IOException {
        return SltRunner.faults(SltCase.parse(file, Files.createTempDirectory(scratch, "slt")), batched);
    }

    @Test
    void reportsEveryKindOfFault() throws IOException {
        Path file = Files.writeString(scratch.resolve("faulty.slt"), """
                query
                VALUES (2), (1)
                ----
                1
                2

                query rowsort
                VALUES (2), (1)
                ----
                1

                query error overflow
                SELECT missing

                statement error
                SELECT 1

                statement ok
                DROP TABLE missing

                explain
                SELECT 1
                ----
                SortExec
                """);
        assertThat(run(file, true))
                .extracting(fault -> fault.split(":", 2)[0])
                .containsExactly("line 1", "line 7", "line 12", "line 15", "line 18", "line 21");
    }
}
