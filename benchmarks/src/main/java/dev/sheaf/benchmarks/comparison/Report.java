package dev.sheaf.benchmarks.comparison;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Prints figures as Markdown tables. A table that would have no rows is left out. */
final class Report {
    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void workloads(List<Measurement> measurements) {
        for (Trial.Cache cache : Trial.Cache.values()) {
            workloads(
                    cache.title,
                    measurements.stream()
                            .filter(each -> each.trial().cache == cache)
                            .toList());
        }
    }

    private void workloads(String title, List<Measurement> measurements) {
        table(
                title,
                "Workload | Share of DuckDB's time | Worst query | Sheaf | DuckDB | Sheaf, first run | DuckDB, first run",
                measurements.stream()
                        .map(each -> List.of(
                                each.title(),
                                ratio(each.share()),
                                worst(each),
                                times(Timing.sum(each.sheaf()), Timing.sum(each.duckdb()))))
                        .toList());
    }

    private static String worst(Measurement measurement) {
        int unit = measurement.worstUnit();
        return measurement.trial().isTimedAsOne() ? "" : ratio(measurement.share(unit)) + " (Q" + (unit + 1) + ")";
    }

    void queries(Measurement measurement) {
        table(
                measurement.title(),
                "Query | Share of DuckDB's time | Sheaf | DuckDB | Sheaf, first run | DuckDB, first run",
                IntStream.range(0, measurement.sheaf().size())
                        .mapToObj(unit -> List.of(
                                "Q" + (unit + 1),
                                ratio(measurement.share(unit)),
                                times(
                                        measurement.sheaf().get(unit),
                                        measurement.duckdb().get(unit))))
                        .toList());
    }

    /** From each scale factor of a trial to its next. */
    void growth(List<Measurement> measurements) {
        var rows = new ArrayList<List<String>>();
        var previous = new HashMap<Trial, Measurement>();
        for (Measurement larger : measurements) {
            Measurement smaller = previous.put(larger.trial(), larger);
            if (smaller != null) {
                rows.add(factors(smaller.title() + " to " + larger.scale().label(), larger, smaller));
            }
        }
        table("Growth", "Warm time grows by | Sheaf | DuckDB", rows);
    }

    void speedUp(Measurement oneThread, Measurement twoThreads) {
        table(
                "Threads",
                "Speed of two threads over one | Sheaf | DuckDB",
                List.of(factors(oneThread.title(), oneThread, twoThreads)));
    }

    private static List<String> factors(String title, Measurement slow, Measurement fast) {
        return List.of(
                title,
                ratio(Timing.sum(slow.sheaf()).warm() / Timing.sum(fast.sheaf()).warm()),
                ratio(Timing.sum(slow.duckdb()).warm()
                        / Timing.sum(fast.duckdb()).warm()));
    }

    void latencies(Map<String, Timing> timings) {
        table(
                "SELECT 1",
                "Through | Median | First run",
                timings.entrySet().stream()
                        .map(each -> List.of(
                                each.getKey(),
                                millis(each.getValue().warm()),
                                millis(each.getValue().first())))
                        .toList());
    }

    private void table(String title, String header, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        int figures = (int) header.chars().filter(character -> character == '|').count();
        out.print("## " + title + "\n\n| " + header + " |\n|---|" + "--:|".repeat(figures) + "\n");
        rows.forEach(cells -> out.print("| " + String.join(" | ", cells) + " |\n"));
        out.println();
    }

    private static String times(Timing sheaf, Timing duckdb) {
        return String.join(
                " | ", millis(sheaf.warm()), millis(duckdb.warm()), millis(sheaf.first()), millis(duckdb.first()));
    }

    private static String millis(double millis) {
        return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
    }

    static String ratio(double ratio) {
        return String.format(Locale.ROOT, ratio < 0.1 ? "%.3f" : "%.2f", ratio);
    }
}
