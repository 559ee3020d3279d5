package dev.sheaf.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
    private static final List<TpchQuery> QUERIES = TpchQuery.all();

    private static TpchData data;
    private static Session session;

    @BeforeAll
    static void generate(@TempDir Path root) {
        data = new TpchData(root, TpchAnswers.SCALE_FACTOR);
        data.generate(_ -> {});
        session = Sheaf.open();
        data.registerIn(session);
    }

    @AfterAll
    static void close() {
        session.close();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("numbers")
    void givesTheRecordedAnswer(int number) {
        TpchQuery query = QUERIES.get(number - 1);
        assertThat(query.number()).isEqualTo(number);
        assertThat(TpchAnswers.difference(query, TpchRun.of(query, session).rows()))
                .isEmpty();
    }

    @Test
    void givesTheRecordedAnswersAsOneBatch() {
        try (var results = session.executeAll(
                QUERIES.stream().map(query -> session.sql(query.sql())).toList())) {
            for (TpchQuery query : QUERIES.reversed()) {
                List<Row> rows = results.get(query.number() - 1).toList();
                assertThat(TpchAnswers.difference(query, rows))
                        .as("Q%d", query.number())
                        .isEmpty();
            }
        }
    }

    @Test
    void theCheckNoticesALastDigitAndAMissingRow() {
        TpchQuery sixth = QUERIES.get(5);
        assertThat(TpchAnswers.difference(
                        sixth, session.sql("SELECT 1193053.2254").execute().toList()))
                .contains("row 1 is (1193053.2254), expected 1193053.2253");
        assertThat(TpchAnswers.difference(sixth, List.of())).contains("0 rows, expected 1");
    }

    @Test
    void generatesOnlyWhatIsMissing() throws IOException {
        Path kept = data.folder().resolve("lineitem.parquet");
        FileTime written = Files.getLastModifiedTime(kept);
        Files.delete(data.folder().resolve("nation.parquet"));
        assertThat(data.isComplete()).isFalse();

        data.generate(_ -> {});
        assertThat(data.isComplete()).isTrue();
        assertThat(Files.getLastModifiedTime(kept)).isEqualTo(written);
    }
}
