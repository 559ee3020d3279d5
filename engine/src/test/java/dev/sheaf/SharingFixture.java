package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A Parquet table {@code readings} of ten row groups, in time order and with NULLs, and a small {@code devices}. */
abstract class SharingFixture extends SessionFixture {
    @TempDir
    Path folder;

    @BeforeEach
    void createTables() {
        createReadings("readings", 40_000);
        session.execute("""
                CREATE TABLE devices AS SELECT i % 45 AS device, 'm' || CAST(i % 3 AS VARCHAR) AS model,
                  CASE WHEN i % 8 = 0 THEN NULL ELSE i % 4 END AS tier FROM generate_series(3, 50) AS t(i)""");
    }

    /** Ten rows a second up to half a minute ahead of now, so that no row is near the edge of a window of minutes. */
    void createReadings(String name, int rows) {
        Path file = folder.resolve(name + ".parquet");
        session.execute("COPY (" + """
                SELECT i AS id, CAST(now() AS TIMESTAMP) + INTERVAL '50 seconds' - (i / 600) * INTERVAL '1 minute' AS ts,
                  CASE i % 5 WHEN 0 THEN NULL WHEN 1 THEN 'lima' WHEN 2 THEN 'pune' ELSE 'oslo' END AS city,
                  CASE WHEN i % 101 = 0 THEN NULL ELSE (i * 13) % 40 END AS device,
                  CASE WHEN i % 11 = 0 THEN NULL ELSE (i * 7919) % 1000 END AS val,
                  CAST((i * 31) % 50021 AS DECIMAL(10,0)) * 0.01 AS amount, i % 4 AS parts, md5(CAST(i AS VARCHAR)) AS note
                """ + "FROM generate_series(1, " + rows + ") AS t(i)) TO '" + file
                + "' (ROW_GROUP_SIZE 4000)");
        session.register(name, file);
    }

    String explain(String sharing, ExplainMode mode, String... queries) {
        session.set("sharing", sharing);
        return session.explainAll(String.join(";\n", queries), mode);
    }

    /** The sorted rows of each query, read last to first. */
    List<List<String>> answers(String sharing, String... queries) {
        session.set("sharing", sharing);
        var answers = new ArrayList<List<String>>();
        try (Results results = session.execute(String.join(";\n", queries))) {
            for (int i = queries.length - 1; i >= 0; i--) {
                answers.addFirst(texts(results.get(i)).stream().sorted().toList());
            }
        }
        return answers;
    }

    void assertSameAnswers(String... queries) {
        List<List<String>> separate = answers("off", queries);
        assertThat(answers("always", queries)).as(String.join(";\n", queries)).isEqualTo(separate);
        assertThat(answers("auto", queries)).as(String.join(";\n", queries)).isEqualTo(separate);
    }

    static List<String> linesWith(String plan, String text) {
        return plan.lines().filter(line -> line.contains(text)).toList();
    }
}
