package dev.sheaf.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.ExplainMode;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkloadTest {
    private static Session session;

    @BeforeAll
    static void generate(@TempDir Path root) {
        var data = new TpchData(root, TpchAnswers.SCALE_FACTOR);
        data.generate(_ -> {});
        session = Sheaf.open();
        data.registerIn(session);
    }

    @AfterAll
    static void close() {
        session.close();
    }

    /** After a deliberate change to plans or costs, run with {@code -DupdatePlans=true} and read the diff. */
    @ParameterizedTest
    @EnumSource
    void thePlanAndItsCostMatchTheSnapshot(Workload workload) throws IOException {
        session.set("sharing", "auto");
        String plan = session.explainAll(String.join(";\n", workload.queries()), ExplainMode.TEXT);
        Path snapshot = Path.of("src/test/plans", workload.name().toLowerCase(Locale.ROOT) + ".txt");
        if (Boolean.getBoolean("updatePlans")) {
            Files.writeString(snapshot, plan);
        }
        assertThat(snapshot).content(StandardCharsets.UTF_8).isEqualToNormalizingNewlines(plan);
    }

    @ParameterizedTest
    @EnumSource
    void sharingChangesNoAnswer(Workload workload) {
        List<List<String>> separate = answers(workload, "off");
        assertThat(answers(workload, "auto")).isEqualTo(separate);
        assertThat(answers(workload, "always")).isEqualTo(separate);
    }

    private static List<List<String>> answers(Workload workload, String sharing) {
        session.set("sharing", sharing);
        var answers = new ArrayList<List<String>>();
        session.stream(
                String.join(";\n", workload.queries()),
                result -> answers.add(
                        result.toList().stream().map(Row::toString).sorted().toList()));
        return answers;
    }
}
