package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever two queries share, a fault that only the second would meet alone leaves the first its rows. */
class NeighbourFaultsTest extends SessionFixture {
    /** More than a result holds before it pauses, so the fault can come after the first rows were read. */
    private static final int ROWS = 150_000;

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeDamagedFiles() throws IOException {
        String rows = " FROM range(" + ROWS + ") t(i)) TO '" + folder;
        try (Session writer = Sheaf.open()) {
            writer.execute("COPY (SELECT i AS id, md5(i::VARCHAR) AS s" + rows
                    + "/a.parquet' (COMPRESSION none, ROW_GROUP_SIZE 25000)");
            writer.execute("COPY (SELECT i AS id, i % 100 AS k" + rows + "/b.parquet' (ROW_GROUP_SIZE 25000)");
            writer.execute("COPY (SELECT i AS id, i AS n" + rows + "/c.csv'");
        }
        byte[] bytes = Files.readAllBytes(folder.resolve("a.parquet"));
        bytes[bytes.length - 300_000] ^= 1;
        Files.write(folder.resolve("a.parquet"), bytes);
        Files.writeString(folder.resolve("c.csv"), ROWS + ",many\n", StandardOpenOption.APPEND);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM a                                  | SELECT max(s), sum(id) FROM a
            SELECT id, s FROM a WHERE id < 120000             | SELECT max(reverse(s)) FROM a
            SELECT id FROM c                                  | SELECT sum(n), sum(id) FROM c
            SELECT id, random() < 2 FROM c                    | SELECT sum(n), sum(id) FROM c
            SELECT a.id, k FROM a JOIN b USING (id)           | SELECT max(s), sum(k) FROM a JOIN b USING (id)
            SELECT c.id, k FROM c JOIN b USING (id)           | SELECT sum(n), sum(k) FROM c JOIN b USING (id)
            SELECT id FROM b UNION ALL SELECT id FROM c       | SELECT sum(n), sum(id) FROM c
            SELECT id, count(*) FROM a GROUP BY id            | SELECT id, max(s) FROM a GROUP BY id
            SELECT id % 7, count(*) FROM a GROUP BY id % 7    | SELECT id % 7, s, count(*) FROM a GROUP BY ALL
            SELECT id, count(*) FROM b GROUP BY id            | SELECT id, sum(1 / (149999 - id)) FROM b GROUP BY id
            SELECT sum(id) FROM a                             | SELECT max(reverse(s)) FROM a
            """)
    void theInnocentQueryGetsEachRowOnce(String innocent, String faulty) {
        session.execute("SET sharing = 'always'; SET threads = 2; CREATE VIEW a AS FROM '" + folder + "/a.parquet';"
                + "CREATE VIEW b AS FROM '" + folder + "/b.parquet'; CREATE VIEW c AS FROM read_csv('" + folder
                + "/c.csv', header = true, columns = {'id': 'BIGINT', 'n': 'BIGINT'})");
        List<String> alone = sorted(session.execute(innocent).get(0));
        String batch = innocent + ";" + faulty;
        assertThat(session.explainAll(batch, ExplainMode.TEXT)).contains("SpoolExec");
        try (Results results = session.execute(batch)) {
            assertThat(sorted(results.get(0)).equals(alone))
                    .as("The rows are those that it gives alone")
                    .isTrue();
            assertThatExceptionOfType(SheafException.class)
                    .isThrownBy(() -> results.get(1).toList());
        }
    }

    private static List<String> sorted(Result result) {
        return texts(result).stream().sorted().toList();
    }
}
