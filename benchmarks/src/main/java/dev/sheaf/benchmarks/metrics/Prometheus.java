package dev.sheaf.benchmarks.metrics;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** A Prometheus on the loopback address, which scrapes nothing and holds the samples of one file. */
final class Prometheus implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final String address;
    private final Path log;
    private final Process process;

    /** Where {@code .ci/install-tools} puts the programs. */
    static Path programs() throws IOException {
        String tools =
                System.getenv().getOrDefault("SHEAF_TOOLS", System.getProperty("user.home") + "/.cache/sheaf-tools");
        Path programs = Path.of(tools, "prometheus", "bin");
        if (!Files.isDirectory(programs)) {
            throw new IOException("There is no " + programs + ": run .ci/install-tools");
        }
        return programs;
    }

    Prometheus(Path programs, Path openMetrics, Path folder) throws IOException, InterruptedException {
        Path data = folder.resolve("prometheus");
        log = folder.resolve("prometheus.log");
        Process load = start(
                programs.resolve("promtool").toString(),
                "tsdb",
                "create-blocks-from",
                "openmetrics",
                "--max-block-duration=6h",
                openMetrics.toString(),
                data.toString());
        if (load.waitFor() != 0) {
            throw new IOException("promtool failed: " + Files.readString(log));
        }
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        process = start(
                programs.resolve("prometheus").toString(),
                "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), "global: {}\n"),
                "--storage.tsdb.path=" + data,
                "--web.listen-address=" + address);
    }

    private Process start(String... command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    void awaitReady() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!isReady()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw new IOException("Prometheus did not start: " + Files.readString(log));
            }
            Thread.sleep(100);
        }
    }

    private boolean isReady() throws IOException, InterruptedException {
        try {
            return get("/-/ready").statusCode() == 200;
        } catch (ConnectException _) {
            return false;
        }
    }

    /** The API's answer, as JSON. */
    String range(String query, Instant start, Instant end, Duration step) throws IOException, InterruptedException {
        HttpResponse<String> response = get("/api/v1/query_range?query=%s&start=%s&end=%s&step=%d"
                .formatted(URLEncoder.encode(query, StandardCharsets.UTF_8), start, end, step.toSeconds()));
        if (response.statusCode() != 200) {
            throw new IOException("Prometheus refused " + query + ": " + response.body());
        }
        return response.body();
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return client.send(
                HttpRequest.newBuilder(URI.create("http://" + address + path)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    ProcessHandle process() {
        return process.toHandle();
    }

    @Override
    public void close() {
        client.close();
        process.destroyForcibly().onExit().join();
    }
}
