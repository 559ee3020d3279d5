package dev.sheaf.server.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.database.admission.QueryTotals;
import dev.sheaf.database.admission.QueryTotals.Figure;
import dev.sheaf.exec.memory.MemoryBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** The server's own figures, in Prometheus's text format. Add them all before it serves. */
public final class MetricsPage implements Route {
    private final List<Metric> metrics = new ArrayList<>();

    private record Metric(String name, String type, String help, LongSupplier value) {}

    /** A page with the figures of a database. */
    public static MetricsPage of(QueryTotals totals, MemoryBudget memory) {
        var page = new MetricsPage();
        for (Figure figure : Figure.values()) {
            LongSupplier sum = () -> totals.get(figure);
            switch (figure) {
                case QUERIES -> page.counter("sheaf_queries_total", "Queries that have ended.", sum);
                case FAILED -> page.counter("sheaf_queries_failed_total", "Queries that failed.", sum);
                case CANCELLED -> page.counter("sheaf_queries_cancelled_total", "Queries that were cancelled.", sum);
                case BATCHED ->
                    page.counter("sheaf_queries_batched_total", "Queries planned together with others.", sum);
                case ATTACHED ->
                    page.counter("sheaf_queries_attached_total", "Queries given an equal one's rows.", sum);
                case BYTES_READ -> page.counter("sheaf_read_bytes_total", "Bytes read from Parquet files.", sum);
                case BYTES_SAVED ->
                    page.counter(
                            "sheaf_sharing_saved_bytes_total",
                            "Bytes that were read once, for each further query that they fed.",
                            sum);
                case CACHE_HITS ->
                    page.counter(
                            "sheaf_column_cache_hits_total", "Chunks that queries got from the column cache.", sum);
            }
        }
        return page.gauge("sheaf_memory_used_bytes", "Memory of tables and queries, without the caches.", memory::used)
                .gauge("sheaf_memory_limit_bytes", "The setting memory_limit.", memory::limit);
    }

    public MetricsPage counter(String name, String help, LongSupplier value) {
        metrics.add(new Metric(name, "counter", help, value));
        return this;
    }

    public MetricsPage gauge(String name, String help, LongSupplier value) {
        metrics.add(new Metric(name, "gauge", help, value));
        return this;
    }

    @Override
    public void handle(Request request) throws IOException {
        request.requireMethod("GET", "HEAD");
        var page = new StringBuilder();
        for (Metric metric : metrics) {
            page.append("# HELP " + metric.name + " " + metric.help + "\n")
                    .append("# TYPE " + metric.name + " " + metric.type + "\n")
                    .append(metric.name + " " + metric.value.getAsLong() + "\n");
        }
        request.respond(
                HTTP_OK,
                "text/plain; version=0.0.4; charset=utf-8",
                page.toString().getBytes(UTF_8));
    }
}
