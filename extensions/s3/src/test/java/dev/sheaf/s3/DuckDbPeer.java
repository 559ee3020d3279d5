package dev.sheaf.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** DuckDB with httpfs, in a Python process, since its JDBC jar lacks that extension. */
final class DuckDbPeer implements StoreBenchmark.Engine {
    private final Process process;

    DuckDbPeer(Path python) throws IOException {
        try (InputStream script = DuckDbPeer.class.getResourceAsStream("duckdb_peer.py")) {
            var builder = new ProcessBuilder(python.toString(), "-c", new String(script.readAllBytes(), UTF_8));
            builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
            process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        }
    }

    @Override
    public double[] run(int clients, List<String> queries) throws IOException {
        String encoded = queries.stream()
                .map(query -> Base64.getEncoder().encodeToString(query.getBytes(UTF_8)))
                .collect(Collectors.joining(" "));
        OutputStream input = process.getOutputStream();
        input.write((clients + " " + encoded + "\n").getBytes(UTF_8));
        input.flush();
        String seconds = process.inputReader().readLine();
        if (seconds == null) {
            throw new IOException("DuckDB has failed");
        }
        return Arrays.stream(seconds.split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
