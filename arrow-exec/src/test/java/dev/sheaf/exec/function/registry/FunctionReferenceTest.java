package dev.sheaf.exec.function.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.scalar.Overload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables of {@code docs/reference/functions.md} come from the registry. {@code -DupdateDocs=true} rewrites them. */
class FunctionReferenceTest {
    private static final String MARKER = "<!-- The rest of this page is generated. -->\n";

    @Test
    void theReferenceIsCurrent() throws IOException {
        Path page = page();
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(MARKER) + MARKER.length()) + tables();
        if (Boolean.getBoolean("updateDocs")) {
            Files.writeString(page, expected);
        }
        assertThat(page)
                .as("Stale: run mvn test -pl arrow-exec -Dtest=FunctionReferenceTest -DupdateDocs=true")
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
            tables.append("\n## ").append(section.title()).append("\n\n| Call | Result | Meaning |\n|---|---|---|\n");
            section.overloads().forEach(overload -> tables.append(row(overload)));
        }
        return tables.toString();
    }

    private static String row(Overload overload) {
        String aliases =
                overload.names().stream().skip(1).map(name -> "`" + name + "`").collect(Collectors.joining(", "));
        String meaning = overload.description() + (aliases.isEmpty() ? "" : " Also " + aliases + ".");
        return Stream.of("`" + call(overload) + "`", overload.typing().result(), meaning)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String call(Overload overload) {
        String name = overload.name();
        String parameters = overload.typing().parameters();
        if (Character.isLetter(name.charAt(0))) {
            return name + "(" + parameters + ")";
        }
        return parameters.contains(",") ? parameters.replace(",", " " + name) : name + parameters;
    }
}
