package dev.sheaf.benchmarks.comparison;

import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options of the comparison, and the data that they name. */
final class Options {
    /** The script that starts the comparison says where that is. */
    static final Path CHECKOUT = Path.of(System.getProperty("sheaf.checkout", ""));

    @Option(
            names = "--suite",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    Set<Suite> suites = EnumSet.allOf(Suite.class);

    @Option(
            names = "--sf",
            split = ",",
            paramLabel = "SCALE",
            description =
                    "Default: 1,10. tpch and dashboard run at each, minmax at the last, and the others at the first.")
    List<BigDecimal> factors = List.of(BigDecimal.ONE, BigDecimal.TEN);

    @Option(
            names = "--warmups",
            split = ",",
            paramLabel = "N",
            description = "Untimed rounds after the first: one number, or one for each scale factor. Default: 1.")
    List<Integer> warmups = List.of(1);

    @Option(
            names = "--rounds",
            split = ",",
            paramLabel = "N",
            description = "Timed rounds, whose median counts: one number, or one for each scale factor. Default: 3.")
    List<Integer> rounds = List.of(3);

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description =
                    "Holds a folder NAME-sfSCALE for each data set. DuckDB writes what is missing. Default: data/duckdb.")
    Path root = CHECKOUT.resolve("data/duckdb");

    @Option(
            names = "--layout",
            paramLabel = "NAME",
            description = "How DuckDB writes the files: ${COMPLETION-CANDIDATES}.")
    TpchTables.Layout layout = TpchTables.Layout.DEFAULT;

    @Option(
            names = "--tables",
            paramLabel = "SCALE=DIR",
            description = "Use the eight files in DIR for a scale factor, whoever wrote them. Repeatable.")
    Map<BigDecimal, Path> folders = new LinkedHashMap<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for Sheaf alone. Repeatable.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--chart", paramLabel = "FILE", description = "Default: docs/comparison.svg.")
    Path chart = CHECKOUT.resolve("docs/comparison.svg");

    /** What is wrong with the options, if anything. It is better known before minutes of measuring than after. */
    Optional<String> fault() {
        if (!isOnePerScale(warmups, 0) || !isOnePerScale(rounds, 1)) {
            return Optional.of(
                    "--warmups (from 0) and --rounds (from 1) take one number, or one for each scale factor");
        }
        if (!factors.containsAll(folders.keySet())) {
            return Optional.of("--tables names a scale factor that --sf does not");
        }
        if (!Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))) {
            return Optional.of("The folder of " + chart + " does not exist");
        }
        return folders.values().stream()
                .filter(folder -> !TpchTables.missingFrom(folder).isEmpty())
                .map(folder -> folder + " lacks the Parquet files of " + TpchTables.missingFrom(folder))
                .findFirst()
                .or(() -> Optional.of("The suite tpcds needs its queries, which benchmarks/compare fetches")
                        .filter(_ -> suites.contains(Suite.TPCDS) && System.getProperty(Tpcds.JAR) == null));
    }

    private boolean isOnePerScale(List<Integer> counts, int least) {
        return (counts.size() == 1 || counts.size() == factors.size())
                && counts.stream().allMatch(count -> count >= least);
    }

    /** Whether a trial runs at the scale factor at this position. */
    boolean includes(Trial trial, int position) {
        return suites.contains(Suite.valueOf(trial.name()))
                && switch (trial) {
                    case TPCH, DASHBOARD -> true;
                    case MINMAX -> position == factors.size() - 1;
                    default -> position == 0;
                };
    }

    /** The scale factor at this position, whose files are written if they are missing. */
    Scale scale(DataSet data, int position, PrintWriter progress) throws IOException, SQLException {
        BigDecimal factor = factors.get(position);
        Path given = data == DataSet.TPCH ? folders.get(factor) : null;
        return new Scale(
                factor,
                given == null ? data.provide(root, factor, layout, progress) : given,
                warmups.get(position % warmups.size()),
                rounds.get(position % rounds.size()));
    }
}
