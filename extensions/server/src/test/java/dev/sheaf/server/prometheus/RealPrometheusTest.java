package dev.sheaf.server.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Sheaf;
import dev.sheaf.tools.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes itself and the server, and writes to the server. Both must then give the same answers. */
class RealPrometheusTest {

    /** Their ranges hold every scrape, since versions 2 and 3 differ on a sample at the left edge. */
    private static final List<String> QUERIES = List.of(
            "{job='sheaf'}",
            "{__name__=~'go_.*|process_.*'}",
            "count by (job) ({job!=''})",
            "max by (handler) (prometheus_http_requests_total) > 0",
            "count_over_time(up[10m])",
            "irate(prometheus_http_requests_total[10m])",
            "scrape_duration_seconds / 1e6",
            "scalar(sum(up)) / 0");

    @TempDir
    Path folder;

    @Test
    void bothAnswerAlike() throws Exception {
        Tool prometheus = Tool.require("prometheus", "prometheus");
        Tool promtool = Tool.require("prometheus", "promtool");
        URI original = freeAddress();
        try (var served = new Served(Sheaf.database(folder.resolve("database")));
                var theirs = new ApiClient(original, "unused")) {
            URI sheaf = served.server.httpUri();
            Files.writeString(folder.resolve("prometheus.yml"), configuration(sheaf, original));
            Process process = new ProcessBuilder(
                            prometheus.program().toString(),
                            "--config.file=prometheus.yml",
                            "--storage.tsdb.path=tsdb",
                            "--web.listen-address=" + original.getAuthority())
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log.txt").toFile())
                    .start();
            try {
                ApiClient ours = served.reader;
                awaitScrapes(ours, "count_over_time(up[10m]) >= 4");
                long end = Instant.now().getEpochSecond();
                awaitScrapes(ours, "timestamp(up) > " + (end + 1));
                await(() -> ours.get("metadata").body().contains("go_goroutines"));
                compareAnswers(ours, theirs, end);
                String withToken = "http://grafana:" + Served.READ_TOKEN + "@" + sheaf.getAuthority();
                for (String command : List.of(
                        "query instant --time=" + end + " URL sum(up)",
                        "query range --start=" + (end - 2) + " --end=" + end + " --step=1s URL up",
                        "query series --match=up URL",
                        "query labels URL job")) {
                    assertThat(lines(promtool, command.replace("URL", withToken)))
                            .isNotEmpty()
                            .containsExactlyInAnyOrderElementsOf(
                                    lines(promtool, command.replace("URL", original.toString())));
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private static String configuration(URI sheaf, URI original) {
        return """
                global: {scrape_interval: 250ms}
                scrape_configs:
                  - job_name: sheaf
                    authorization: {credentials: %s}
                    static_configs: [{targets: ['%s']}]
                  - job_name: prometheus
                    static_configs: [{targets: ['%s']}]
                remote_write:
                  - url: %s/api/v1/write
                    authorization: {credentials: %s}
                    queue_config: {batch_send_deadline: 200ms}
                    metadata_config: {send_interval: 500ms}
                """.formatted(
                        Served.READ_TOKEN, sheaf.getAuthority(), original.getAuthority(), sheaf, Served.WRITE_TOKEN);
    }

    private static void compareAnswers(ApiClient ours, ApiClient theirs, long end) throws Exception {
        for (String query : QUERIES) {
            assertAlike(ours, theirs, "query", "query", query, "time", end + "");
            assertAlike(
                    ours, theirs, "query_range", "query", query, "start", end - 2 + "", "end", end + "", "step", "0.3");
        }
        assertAlike(ours, theirs, "query", "query", "up[10m]", "time", end + "");
        assertAlike(ours, theirs, "series", "match[]", "{job='sheaf'}");
        assertAlike(ours, theirs, "labels", "match[]", "{__name__=~'go_.*'}");
        assertAlike(ours, theirs, "label/quantile/values", "match[]", "go_gc_duration_seconds");
        assertAlike(ours, theirs, "metadata", "metric", "go_goroutines");
    }

    /** To the byte, but for the order of the series, which Prometheus leaves open. */
    private static void assertAlike(ApiClient ours, ApiClient theirs, String endpoint, String... parameters)
            throws Exception {
        assertThat(series(ours.get(endpoint, parameters).data()))
                .as(endpoint + " " + List.of(parameters))
                .isEqualTo(series(theirs.get(endpoint, parameters).data()));
    }

    private static List<String> series(String data) {
        assertThat(data).doesNotEndWith("[]}").isNotEqualTo("[]");
        return Stream.of(data.split("\\[\\{|},\\{|}]")).sorted().toList();
    }

    private List<String> lines(Tool promtool, String command) throws Exception {
        return promtool.run(folder, command.split(" ")).lines().toList();
    }

    private void awaitScrapes(ApiClient ours, String condition) throws Exception {
        await(() -> ours.get("query", "query", "count(" + condition + ") == 2")
                .body()
                .contains("\"metric\""));
    }

    private void await(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
        while (!condition.call()) {
            assertThat(Instant.now())
                    .as(Files.readString(folder.resolve("log.txt")))
                    .isBefore(deadline);
            Thread.sleep(200);
        }
    }

    private static URI freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return URI.create("http://127.0.0.1:" + socket.getLocalPort());
        }
    }
}
