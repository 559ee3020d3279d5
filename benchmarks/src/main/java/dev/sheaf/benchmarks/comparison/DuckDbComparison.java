package dev.sheaf.benchmarks.comparison;

import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures every published figure beside DuckDB, on the same files. */
@Command(
        name = "benchmarks/compare",
        description = "Time Sheaf beside DuckDB, compare their answers, print Markdown tables and draw a chart.",
        sortOptions = false)
public final class DuckDbComparison implements Callable<Integer> {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final PrintWriter out;
    private final PrintWriter progress;
    private final Report report;
    private final List<Measurement> measurements = new ArrayList<>();

    @Mixin
    Options options = new Options();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private DuckDbComparison(PrintWriter out, PrintWriter progress) {
        this.out = out;
        this.progress = progress;
        this.report = new Report(out);
    }

    public static void main(String[] arguments) {
        System.exit(run(
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                arguments));
    }

    /** Gives 1 if an engine fails or the answers differ, and 2 for bad arguments. */
    static int run(PrintWriter out, PrintWriter progress, String... arguments) {
        return new CommandLine(new DuckDbComparison(out, progress))
                .setOut(out)
                .setErr(progress)
                .execute(arguments);
    }

    @Override
    public Integer call() throws InterruptedException {
        Optional<String> fault = options.fault();
        if (fault.isPresent()) {
            progress.println(fault.get());
            return ExitCode.USAGE;
        }
        try {
            String conditions = conditions();
            out.println(conditions + "\n");
            compareWorkloads();
            if (!measurements.isEmpty()) {
                Files.writeString(options.chart, Chart.of(measurements, conditions));
            }
            compareThreads();
            compareLatencies();
            return ExitCode.OK;
        } catch (IOException | SQLException | SheafException e) {
            progress.println(
                    "Error: " + (e instanceof IOException failure ? FileErrors.reason(failure) : e.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    private String conditions() throws SQLException {
        try (Connection duckdb = Engine.DUCKDB.connect()) {
            return "DuckDB " + duckdb.getMetaData().getDatabaseProductVersion() + ", Java "
                    + Runtime.version().feature()
                    + ", " + PROCESSORS + " processors (" + System.getProperty("os.arch") + "), "
                    + (options.folders.isEmpty()
                            ? "Parquet in DuckDB's " + options.layout + " layout"
                            : "given Parquet files")
                    + (options.settings.isEmpty() ? "" : ", Sheaf with " + options.settings) + ".";
        }
    }

    /** What was measured is printed even if a later trial fails. */
    private void compareWorkloads() throws IOException, SQLException, InterruptedException {
        try {
            for (Trial trial : Trial.values()) {
                for (int position = 0; position < options.factors.size(); position++) {
                    if (options.includes(trial, position)) {
                        measurements.add(measure(trial, options.scale(trial.data, position, progress), PROCESSORS));
                    }
                }
            }
        } finally {
            report.workloads(measurements);
            measurements.stream().filter(each -> !each.trial().isTimedAsOne()).forEach(report::queries);
            report.growth(measurements);
        }
    }

    private Measurement measure(Trial trial, Scale scale, int threads) throws IOException, InterruptedException {
        progress.print(trial.title + ", " + scale.label() + ", threads = " + threads + ": ");
        progress.flush();
        Measurement measurement = Stopwatch.measure(trial, scale, threads, options.settings);
        progress.println(Report.ratio(measurement.share()));
        return measurement;
    }

    private void compareThreads() throws IOException, SQLException, InterruptedException {
        if (options.suites.contains(Suite.THREADS)) {
            Scale scale = options.scale(DataSet.TPCH, 0, progress);
            Measurement twoThreads = measure(Trial.TPCH, scale, 2);
            report.speedUp(measure(Trial.TPCH, scale, 1), twoThreads);
        }
    }

    private void compareLatencies() throws IOException, SQLException, InterruptedException {
        var timings = new LinkedHashMap<String, Timing>();
        if (options.suites.contains(Suite.TRIVIAL)) {
            timings.put("Sheaf's Java API, in an open session", Latency.ofApi());
            timings.put("Sheaf's JDBC driver, in an open session", Latency.ofJdbc(Engine.SHEAF));
            timings.put("DuckDB's JDBC driver, in an open session", Latency.ofJdbc(Engine.DUCKDB));
        }
        if (options.suites.contains(Suite.START_UP)) {
            timings.put(
                    "`./sheaf -c`, a new process",
                    Latency.ofLauncher(Options.CHECKOUT.resolve("sheaf").toAbsolutePath()));
            timings.put("DuckDB's JDBC driver, a new JVM", Latency.ofDuckDbProcess());
        }
        report.latencies(timings);
    }
}
