package dev.sheaf.substrait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plan's local files are subject to {@code allowed_paths}, as those of SQL are. */
class ConfinedPlanTest {
    @TempDir
    Path folder;

    private String plan(String file, int length) {
        return Json.plan(Json.root("""
                {'read':{'baseSchema':{'names':['n'],'struct':{'types':[%s]}},
                'localFiles':{'items':[{'uriFile':'file://%s/%s','length':%d}]}}}""".formatted(Json.I32, folder, file, length)));
    }

    @Test
    void neitherReadsNorMeasuresAFileOutside() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("own.csv"), "n\n1\n");
        Files.writeString(folder.resolve("secret.csv"), "n\n9\n");
        try (Session session = Sheaf.open()) {
            DataFrame earlier =
                    Substrait.fromJson(session, plan("secret.csv", 0)).getFirst();
            session.set("allowed_paths", folder.resolve("in").toString());

            assertThat(Substrait.fromJson(session, plan("in/own.csv", 0))
                            .getFirst()
                            .execute()
                            .toList())
                    .hasSize(1);
            assertThatThrownBy(() -> earlier.execute().toList()).hasMessageContaining("outside allowed_paths");
            for (String plan : List.of(plan("secret.csv", 0), plan("secret.csv", 1), plan("in/%2E%2E/secret.csv", 0))) {
                assertThatThrownBy(() -> Substrait.fromJson(session, plan))
                        .hasMessageContaining("outside allowed_paths");
            }
        }
    }
}
