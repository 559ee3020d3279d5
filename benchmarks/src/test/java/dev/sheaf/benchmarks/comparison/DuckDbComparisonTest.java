package dev.sheaf.benchmarks.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbComparisonTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    private int compare(String options) {
        var arguments = new ArrayList<>(List.of("--data", folder.toString(), "--chart", folder + "/chart.svg"));
        arguments.addAll(List.of(options.split(" ")));
        return DuckDbComparison.run(
                new PrintWriter(out, true), new PrintWriter(err, true), arguments.toArray(String[]::new));
    }

    private static Answer column(Object... values) {
        return new Answer(Arrays.stream(values).map(Collections::singletonList).toList());
    }

    @Test
    void writesTheFilesPrintsTablesAndDrawsAChart() throws Exception {
        assertThat(compare("--suite checks,minmax,text,pool --sf 0.01 --warmups 0 --rounds 1 --layout small-pages"))
                .as(err::toString)
                .isZero();

        assertThat(out.toString())
                .containsPattern("\\| Data checks as one batch, SF0.01 \\| [0-9.]+ \\|")
                .contains("## MIN/MAX", "| Q1 |", "## CSV and JSON", "## With default settings")
                .doesNotContain("TPC-H", "Growth");
        assertThat(TpchTables.missingFrom(folder.resolve("tpch-sf0.01-small-pages")))
                .isEmpty();
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("chart.svg").toFile());
        assertThat(chart.getElementsByTagName("g").getLength()).isEqualTo(4);
    }

    @Test
    void refusesBadOptionsBeforeItMeasures() {
        assertThat(compare("--rounds 0")).isEqualTo(2);
        assertThat(compare("--sf 1,10 --warmups 1,1,1")).isEqualTo(2);
        assertThat(compare("--tables 1=nowhere")).isEqualTo(2);

        assertThat(err.toString()).contains("--rounds (from 1)", "nowhere lacks the Parquet files of [customer");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void answersMayDifferInOrderTypeAndRoundingOnly() {
        assertThat(column(2L, null, new BigDecimal("0.333333")).differenceFrom(column(1.0 / 3, 2, null)))
                .isEmpty();

        assertThat(column(1, 2).differenceFrom(column(1))).contains("2 rows against 1");
        assertThat(column(10_000_000_001L).differenceFrom(column(10_000_000_000L)))
                .isPresent();
        assertThat(column(0.5).differenceFrom(column(0.5001))).isPresent();
        assertThat(column(Double.POSITIVE_INFINITY).differenceFrom(column(1.0))).isPresent();
        assertThat(column("null").differenceFrom(column((Object) null))).isPresent();
    }

    @Test
    void theShareIsAGeometricMeanOfWarmMedians() {
        Timing slow = Timing.of(new double[] {90, 70, 9, 7, 1, 30}, 1);
        var measurement = new Measurement(
                Trial.TPCH,
                new Scale(BigDecimal.ONE, folder, 1, 4),
                List.of(new Timing(1, 1), slow),
                List.of(new Timing(1, 8), new Timing(1, 4)));

        assertThat(slow).isEqualTo(new Timing(90, 8));
        assertThat(measurement.share()).isCloseTo(0.5, within(1e-12));
        assertThat(measurement.worstUnit()).isEqualTo(1);
    }
}
