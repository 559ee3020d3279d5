package dev.sheaf.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Sheaf;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a server's process while senders write to it. {@code -Dkills=N} does so N times. */
class KilledServerTest {
    private static final int SENDERS = 6;
    private static final int SERIES = 50;
    private static final int REQUESTS_BEFORE_A_KILL = 40;

    @TempDir
    Path folder;

    private final AtomicInteger requests = new AtomicInteger();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

    static final class Server {
        public static void main(String[] arguments) throws IOException {
            try (var served = new Served(Sheaf.database(Path.of(arguments[0])))) {
                System.out.println(served.server.httpUri());
                // It ends with the test's process at the latest.
                System.in.read();
            }
        }
    }

    @Test
    void everyAcknowledgedSampleIsFound() throws Exception {
        for (int kill = 0; kill < Integer.getInteger("kills", 1); kill++) {
            writeUntilKilled();
        }
        try (var restarted = new Served(Sheaf.database(folder.resolve("database")))) {
            assertThat(restarted.rows(
                            "SELECT value::INTEGER, count(*), count(DISTINCT labels) FROM metrics GROUP BY ALL"))
                    .containsAll(acknowledged)
                    .as("A request is stored whole or not at all")
                    .allMatch(row -> row.endsWith(", " + SERIES + ", " + SERIES + ")"));
        }
    }

    private void writeUntilKilled() throws Exception {
        Path errors = folder.resolve("errors.txt");
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Server.class.getName(),
                        folder.resolve("database").toString())
                .redirectError(errors.toFile())
                .start();
        try {
            String address = server.inputReader(UTF_8).readLine();
            assertThat(address).as(Files.readString(errors)).isNotNull();
            int enough = acknowledged.size() + REQUESTS_BEFORE_A_KILL;
            try (var client = new ApiClient(URI.create(address), Served.WRITE_TOKEN);
                    var senders = Executors.newVirtualThreadPerTaskExecutor()) {
                var sending = IntStream.range(0, SENDERS)
                        .mapToObj(_ -> senders.submit(() -> send(client, server, enough)))
                        .toList();
                for (Future<?> sender : sending) {
                    sender.get();
                }
            }
            assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(enough);
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    /** The sender that sees enough acknowledged kills the server at once, in the midst of the others' requests. */
    private Void send(ApiClient client, Process server, int enough) throws InterruptedException {
        try {
            while (acknowledged.size() < enough) {
                int request = requests.incrementAndGet();
                var message = new WriteMessage();
                IntStream.range(0, SERIES)
                        .forEach(id ->
                                message.series("__name__", "m", "id", "s" + id).sample(request * 1_000L, request));
                assertThat(client.write(message)).isEqualTo(new ApiClient.Reply(204, ""));
                acknowledged.add("(" + request + ", " + SERIES + ", " + SERIES + ")");
            }
            return null;
        } catch (IOException _) {
            return null;
        } finally {
            server.destroyForcibly();
        }
    }
}
