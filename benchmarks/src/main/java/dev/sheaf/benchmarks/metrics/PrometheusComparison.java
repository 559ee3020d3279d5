package dev.sheaf.benchmarks.metrics;

import dev.sheaf.DataFrame;
import dev.sheaf.Result;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The processor time that a dashboard's range queries take in Sheaf and in Prometheus, on the same samples. */
@Command(name = "compare-prometheus", mixinStandardHelpOptions = true, showDefaultValues = true)
final class PrometheusComparison implements Callable<Integer> {
    private static final Duration STEP = Duration.ofSeconds(30);
    private static final Duration PANEL_START = Duration.ofMinutes(10);

    private static final List<String> PANELS = """
            100 - avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[5m])) * 100
            sum by (mode) (rate(node_cpu_seconds_total[5m]))
            sum by (instance) (rate(node_cpu_seconds_total{mode!="idle"}[5m])) / sum by (instance) (rate(node_cpu_seconds_total[5m]))
            sum by (cpu) (irate(node_cpu_seconds_total{instance="host0.example:9100", mode=~"user|system"}[5m]))
            node_load1 / on (instance) count by (instance) (node_cpu_seconds_total{mode="idle"})
            {__name__=~"node_load.+", job="node"}
            1 - node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes
            node_memory_MemTotal_bytes - node_memory_MemFree_bytes - node_memory_Buffers_bytes - node_memory_Cached_bytes
            node_memory_SwapTotal_bytes - node_memory_SwapFree_bytes
            rate(node_disk_read_bytes_total[5m])
            sum by (instance) (rate(node_disk_written_bytes_total[5m]))
            rate(node_disk_reads_completed_total[5m]) + rate(node_disk_writes_completed_total[5m])
            rate(node_disk_read_time_seconds_total[5m]) / rate(node_disk_reads_completed_total[5m])
            max by (instance) (rate(node_disk_io_time_seconds_total{device=~"nvme.*"}[5m]))
            rate(node_network_receive_bytes_total{device!="eth0"}[5m]) * 8
            sum by (instance) (rate(node_network_transmit_bytes_total[5m])) * 8
            sum without (device) (rate(node_network_receive_errs_total[5m]) + rate(node_network_receive_drop_total[5m]))
            100 - node_filesystem_avail_bytes{fstype!="tmpfs"} * 100 / node_filesystem_size_bytes{fstype!="tmpfs"}
            min by (instance) (node_filesystem_files_free / node_filesystem_files)
            predict_linear(node_filesystem_free_bytes{mountpoint="/mnt/0"}[10m], 3600)
            rate(node_context_switches_total[5m])
            topk(5, max by (instance) (max_over_time(node_hwmon_temp_celsius[5m])))
            node_filefd_allocated / node_filefd_maximum
            count(up > 0)""".lines().toList();

    @Option(names = "--hosts", description = "Each has 208 series, of 1,440 samples.")
    private int hosts = 10;

    @Option(names = "--warmup", description = "Seconds in which Sheaf answers before it is measured, as a server has.")
    private int warmup = 45;

    @Option(names = "--rounds", description = "Measured passes.")
    private int rounds = 10;

    @Option(names = "--set", description = "One of Sheaf's settings.")
    private Map<String, String> settings = new LinkedHashMap<>();

    private final Instant start = NodeSamples.START.plus(PANEL_START);

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    static void main(String[] arguments) {
        System.exit(new CommandLine(new PrometheusComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path programs = Prometheus.programs();
        Path folder = Files.createTempDirectory("sheaf-metrics");
        try (Session session = Sheaf.open()) {
            settings.forEach(session::set);
            var samples = new NodeSamples(hosts);
            Path text = folder.resolve("samples.txt");
            samples.store(session, folder.resolve("metrics"), text);
            try (var prometheus = new Prometheus(programs, text, folder)) {
                prometheus.awaitReady();
                for (String panel : PANELS) {
                    Matrices.requireSame(panel, answer(session, panel), answer(prometheus, panel));
                }
                System.out.printf(
                        "%d panels on %,d samples give the same answers.%n%n", PANELS.size(), samples.count());
                measure(session, prometheus);
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        return 0;
    }

    /** A process's time counts all its threads: the collector's, and in Sheaf the compiler's too. */
    private void measure(Session session, Prometheus prometheus) throws IOException, InterruptedException {
        for (Instant warm = Instant.now().plusSeconds(warmup); Instant.now().isBefore(warm); ) {
            for (String panel : PANELS) {
                answer(session, panel);
            }
            answerTogether(session);
        }
        long compiling = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        var own = new double[PANELS.size()];
        var other = new double[PANELS.size()];
        System.out.println("| Processor time, ms | Sheaf | Prometheus | Ratio |\n|---|---|---|---|");
        for (int i = 0; i < PANELS.size(); i++) {
            String panel = PANELS.get(i);
            own[i] = millis(ProcessHandle.current(), () -> answer(session, panel));
            other[i] = millis(prometheus.process(), () -> answer(prometheus, panel));
            print("`" + panel.replace("|", "\\|") + "`", own[i], other[i]);
        }
        double total = Arrays.stream(other).sum();
        print("All, one by one", Arrays.stream(own).sum(), total);
        print("All, sent together", millis(ProcessHandle.current(), () -> answerTogether(session)), total);
        System.out.printf(
                "%nIn each round, the JIT compiler was at work for %d ms, which Sheaf's times include.%n",
                (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() - compiling) / rounds);
    }

    private double millis(ProcessHandle process, Work work) throws IOException, InterruptedException {
        Duration before = process.info().totalCpuDuration().orElseThrow();
        for (int round = 0; round < rounds; round++) {
            work.run();
        }
        return (double) process.info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .minus(before)
                        .toMillis()
                / rounds;
    }

    private static void print(String title, double own, double other) {
        System.out.printf("| %s | %.0f | %.0f | %.2f |%n", title, own, other, own / other);
    }

    private String answer(Prometheus prometheus, String panel) throws IOException, InterruptedException {
        return prometheus.range(panel, start, NodeSamples.END, STEP);
    }

    private String answer(Session session, String panel) throws IOException {
        try (Result result = frame(session, panel).execute()) {
            return Matrices.write(result);
        }
    }

    private void answerTogether(Session session) throws IOException {
        try (Results results = session.executeAll(
                PANELS.stream().map(panel -> frame(session, panel)).toList())) {
            for (Result result : results) {
                Matrices.write(result);
            }
        }
    }

    private DataFrame frame(Session session, String panel) {
        return session.prepare("FROM promql_series(?, ?, ?, ?)").query(panel, start, NodeSamples.END, STEP);
    }
}
