package dev.sheaf.server.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** The server's own figures, in Prometheus's text format. Add them all before it serves. */
public final class MetricsPage implements Route {
    private final List<Metric> metrics = new ArrayList<>();

    private record Metric(String name, String type, String help, LongSupplier value) {}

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
