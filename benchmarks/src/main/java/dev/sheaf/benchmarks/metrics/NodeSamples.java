package dev.sheaf.benchmarks.metrics;

import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Session;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Six hours of made-up scrapes, 15 seconds apart, with the names and labels of Prometheus's node exporter. */
final class NodeSamples {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    static final Instant END = START.plusSeconds(6 * 3600);

    private static final int SCRAPES = 6 * 240;
    private static final int SCRAPES_PER_INSERT = 60;

    private final List<Series> series = new ArrayList<>();

    /** {@code labels} is in OpenMetrics' syntax, and {@code json} is the same as the server stores it. */
    public record Series(int id, int host, String name, String labels, String json, boolean counter) {}

    NodeSamples(int hosts) {
        for (int host = 0; host < hosts; host++) {
            for (String mode : "idle iowait irq nice softirq steal system user".split(" ", -1)) {
                add(host, "node_cpu_seconds_total", each("cpu", "", 8, Map.of("mode", mode)));
            }
            add(host, "node_load1 node_load5 node_load15 node_procs_running node_procs_blocked", List.of(Map.of()));
            add(host, "node_context_switches_total node_intr_total node_forks_total", List.of(Map.of()));
            add(host, "node_filefd_allocated node_filefd_maximum up", List.of(Map.of()));
            for (String part :
                    "MemTotal MemFree MemAvailable Buffers Cached SwapTotal SwapFree Dirty Slab".split(" ", -1)) {
                add(host, "node_memory_" + part + "_bytes", List.of(Map.of()));
            }
            for (String part :
                    "read_bytes written_bytes reads_completed writes_completed io_time_seconds read_time_seconds write_time_seconds"
                            .split(" ", -1)) {
                add(host, "node_disk_" + part + "_total", each("device", "nvme", 4, Map.of()));
            }
            for (String part : "bytes packets errs drop".split(" ", -1)) {
                add(
                        host,
                        "node_network_receive_%1$s_total node_network_transmit_%1$s_total".formatted(part),
                        each("device", "eth", 6, Map.of()));
            }
            for (String part : "size_bytes avail_bytes free_bytes files files_free".split(" ", -1)) {
                add(host, "node_filesystem_" + part, each("mountpoint", "/mnt/", 6, Map.of("fstype", "ext4")));
            }
            add(host, "node_hwmon_temp_celsius", each("sensor", "temp", 10, Map.of("chip", "coretemp")));
            add(host, "node_schedstat_waiting_seconds_total", each("cpu", "", 8, Map.of()));
        }
    }

    private static List<Map<String, String>> each(String label, String prefix, int count, Map<String, String> others) {
        return IntStream.range(0, count)
                .<Map<String, String>>mapToObj(i -> {
                    var labels = new TreeMap<>(others);
                    labels.put(label, prefix + i);
                    return labels;
                })
                .toList();
    }

    private void add(int host, String names, List<Map<String, String>> labelSets) {
        for (String name : names.split(" ", -1)) {
            for (Map<String, String> own : labelSets) {
                var labels = new TreeMap<>(own);
                labels.putAll(Map.of("instance", "host" + host + ".example:9100", "job", "node"));
                series.add(new Series(
                        series.size(),
                        host,
                        name,
                        spell(labels, "%s=\"%s\""),
                        spell(labels, "\"%s\":\"%s\""),
                        name.endsWith("_total")));
            }
        }
    }

    private static String spell(Map<String, String> labels, String format) {
        return labels.entrySet().stream()
                .map(label -> format.formatted(label.getKey(), label.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
    }

    long count() {
        return (long) series.size() * SCRAPES;
    }

    /**
     * Fills the stream {@code metrics} scrape by scrape, as remote write does, and writes the same samples as OpenMetrics.
     * None lies on a window's edge, where versions of Prometheus differ.
     */
    void store(Session session, Path streamFolder, Path text) throws IOException {
        session.register("series", Series.class, series);
        session.execute("CREATE STREAM metrics (__name__ VARCHAR, labels JSON, ts TIMESTAMP, value DOUBLE) LOCATION '"
                + streamFolder.toString().replace("'", "''") + "'");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (int first = 0; first < SCRAPES; first += SCRAPES_PER_INSERT) {
                session.execute("""
                        CREATE OR REPLACE TABLE scraped AS
                        SELECT id, %d + i * 15 + 1 + host %% 13 AS seconds, (i * 7919 + id * 104729) %% 997 / 10.0::DOUBLE
                          + CASE WHEN counter THEN i * (100 + id %% 50) ELSE 1000 + id END AS amount
                        FROM series, range(%d, %d) AS t(i);
                        INSERT INTO metrics SELECT name, json::JSON, make_timestamp(seconds * 1000000), amount
                        FROM scraped JOIN series USING (id) ORDER BY seconds, id""".formatted(START.getEpochSecond(), first, first + SCRAPES_PER_INSERT));
                try (Result rows = session.sql("FROM scraped ORDER BY seconds").execute()) {
                    for (Row row : rows.rows()) {
                        Series of = series.get((int) row.getLong("id"));
                        out.write(of.name + of.labels + " " + row.get("amount") + " " + row.get("seconds") + "\n");
                    }
                }
            }
            out.write("# EOF\n");
        }
        session.execute("DROP TABLE scraped; DROP TABLE series");
    }
}
