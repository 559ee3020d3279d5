package dev.sheaf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.DataFrame;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.substrait.Substrait;
import dev.sheaf.substrait.Substrait.OuterReferences;
import dev.sheaf.tpch.TpchAnswers;
import dev.sheaf.tpch.TpchData;
import dev.sheaf.tpch.TpchQuery;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H through Substrait. It lives here because no other module uses both of those. */
class SubstraitTpchTest {
    /** Names a folder of Isthmus's plans, each {@code qNN.json} beside its {@code qNN.sql}. */
    private static final String PLANS = "substrait.plans";

    private static Session session;

    @BeforeAll
    static void generate(@TempDir Path folder) {
        var data = new TpchData(folder, TpchAnswers.SCALE_FACTOR);
        data.generate(_ -> {});
        session = Sheaf.open();
        data.registerIn(session);
    }

    @AfterAll
    static void close() {
        session.close();
    }

    @ParameterizedTest(name = "Q{index}")
    @MethodSource("dev.sheaf.tpch.TpchQuery#all")
    void aQuerySurvivesEachRoundTrip(TpchQuery query) {
        List<DataFrame> frames = List.of(session.sql(query.sql()));
        for (List<DataFrame> copy : List.of(
                Substrait.fromBytes(session, Substrait.toBytes(frames)),
                Substrait.fromBytes(session, Substrait.toBytes(frames, OuterReferences.STEPS_OUT)),
                Substrait.fromJson(session, Substrait.toJson(frames, OuterReferences.STEPS_OUT)))) {
            assertThat(copy.getFirst().columns()).isEqualTo(frames.getFirst().columns());
            assertThat(TpchAnswers.difference(query, copy.getFirst().execute().toList()))
                    .isEmpty();
        }
    }

    static List<Path> plans() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty(PLANS)))) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("plans")
    @EnabledIfSystemProperty(named = PLANS, matches = ".+")
    void anIsthmusPlanGivesTheAnswerOfItsSql(Path plan) throws IOException {
        String sql = Files.readString(Path.of(plan.toString().replaceFirst("json$", "sql")));
        List<Row> expected =
                session.sql(sql.replaceAll("'\\{(\\w+)}'", "$1")).execute().toList();
        DataFrame frame = Substrait.fromJson(session, Files.readString(plan)).getFirst();
        List<Row> actual = frame.execute().toList();
        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < actual.size(); row++) {
            for (int column = 0; column < frame.columns().size(); column++) {
                Row wanted = expected.get(row);
                String text = actual.get(row).get(column) instanceof BigDecimal declared
                        ? new BigDecimal(wanted.getString(column))
                                .setScale(declared.scale(), RoundingMode.HALF_UP)
                                .toPlainString()
                        : wanted.getString(column);
                assertThat(actual.get(row).getString(column))
                        .as("row %d, column %d", row, column)
                        .isEqualTo(text);
            }
        }
    }
}
