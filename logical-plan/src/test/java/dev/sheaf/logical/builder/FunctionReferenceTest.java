package dev.sheaf.logical.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.Synopsis;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.function.registry.ScalarFunctions;
import dev.sheaf.exec.function.scalar.Overload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The tables of {@code docs/reference/functions.md} come from the registry. {@code -DupdateDocs=true} rewrites them. The
 * test stands here because this module is the first to know the window functions.
 */
class FunctionReferenceTest {
    private static final String MARKER =
            "*The rest of this page is generated from the function registry by `FunctionReferenceTest`.*\n";

    @Test
    void theReferenceIsCurrent() throws IOException {
        Path page = page();
        String text = Files.readString(page);
        assertThat(text).contains(MARKER);
        String expected = text.substring(0, text.indexOf(MARKER) + MARKER.length()) + tables();
        if (Boolean.getBoolean("updateDocs")) {
            Files.writeString(page, expected);
        }
        assertThat(page)
                .as("Stale: run FunctionReferenceTest with -DupdateDocs=true")
                .content(StandardCharsets.UTF_8)
                .isEqualToNormalizingNewlines(expected);
    }

    /** Tests run in the module's folder or in the project's. */
    private static Path page() {
        Path page = Path.of("docs", "reference", "functions.md");
        return Files.exists(page) ? page : Path.of("..").resolve(page);
    }

    private static String tables() {
        var tables = new StringBuilder();
        for (ScalarFunctions.Section section : ScalarFunctions.SECTIONS) {
            tables.append(table(
                    section.title(),
                    section.overloads().stream()
                            .map(FunctionReferenceTest::synopsis)
                            .toList()));
        }
        return tables
                + table("Aggregate functions", Aggregates.synopses())
                + table("Window functions", WindowCalls.SYNOPSES);
    }

    private static Synopsis synopsis(Overload overload) {
        return new Synopsis(
                overload.names(),
                overload.typing().parameters(),
                overload.typing().result(),
                overload.description());
    }

    private static String table(String title, List<Synopsis> functions) {
        return "\n## " + title + "\n\n| Call | Result | Meaning |\n|---|---|---|\n"
                + functions.stream().map(FunctionReferenceTest::row).collect(Collectors.joining());
    }

    private static String row(Synopsis function) {
        String aliases =
                function.names().stream().skip(1).map(name -> "`" + name + "`").collect(Collectors.joining(", "));
        String meaning = function.meaning() + (aliases.isEmpty() ? "" : " Also " + aliases + ".");
        return Stream.of("`" + call(function) + "`", function.result(), meaning)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String call(Synopsis function) {
        String name = function.names().getFirst();
        String parameters = function.parameters();
        if (Character.isLetter(name.charAt(0))) {
            return name + "(" + parameters + ")";
        }
        return parameters.contains(",") ? parameters.replace(",", " " + name) : name + parameters;
    }
}
