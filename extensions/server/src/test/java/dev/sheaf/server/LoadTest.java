package dev.sheaf.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Sheaf;
import dev.sheaf.server.LoadedServer.Footprint;
import dev.sheaf.server.prometheus.ApiClient;
import dev.sheaf.server.prometheus.WriteMessage;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clients that query, write, cancel and vanish, against a server with a heap of 1 GB. The system properties
 * {@code load.clients} and {@code load.seconds} give its size.
 */
class LoadTest {
    private static final int CLIENTS = Integer.getInteger("load.clients", 16);
    private static final Duration DURATION = Duration.ofSeconds(Integer.getInteger("load.seconds", 3));
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
    private static final int EVENTS = 200_000;
    private static final int KINDS = 100;
    private static final int SERIES = 20;

    /** The caches of parsed scripts and of plans may still be filling, and the JVM adds compiler and collector threads. */
    private static final long HEAP_SLACK = 32 << 20;

    private static final long BUDGET_SLACK = 1 << 20;
    private static final int COUNT_SLACK = 4;

    @TempDir
    Path folder;

    private Process server;
    private BufferedReader reports;
    private URI address;
    private URI httpAddress;

    @Test
    void answersStayRightAndNothingGrows() throws Exception {
        server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LoadedServer.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            reports = server.inputReader(UTF_8);
            createTables();
            List<Viewer> viewers =
                    IntStream.range(0, CLIENTS).mapToObj(Viewer::new).toList();
            run(viewers, DURATION.dividedBy(5));
            Footprint before = settled();
            long[] times = run(viewers, DURATION);
            Footprint after = settled();
            System.out.printf(
                    "%d clients, %d s: %d queries and writes, p50 %.1f ms, p99 %.1f ms%nbefore: %s%nafter:  %s%n",
                    CLIENTS,
                    DURATION.toSeconds(),
                    times.length,
                    millisAt(times, 0.5),
                    millisAt(times, 0.99),
                    before,
                    after);

            assertThat(after.heap()).isLessThanOrEqualTo(before.heap() + HEAP_SLACK);
            assertThat(after.budget()).isLessThanOrEqualTo(before.budget() + BUDGET_SLACK);
            assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + COUNT_SLACK);
            assertThat(after.descriptors()).isLessThanOrEqualTo(before.descriptors() + COUNT_SLACK);
            assertThat(after.files()).isEqualTo(1);
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private void createTables() throws IOException {
        Path events = folder.resolve("events.parquet");
        try (var local = Sheaf.open()) {
            local.execute(
                    "COPY (SELECT i, i %% %d AS kind FROM range(%d) t(i)) TO '%s'".formatted(KINDS, EVENTS, events));
        }
        address = URI.create(reports.readLine());
        httpAddress = URI.create(reports.readLine());
        try (var client = new TestClient(address, ServerFixture.TOKEN)) {
            client.sql.executeUpdate("CREATE VIEW events AS FROM '" + events + "'");
            client.sql.executeUpdate(
                    "CREATE TABLE tally AS SELECT i AS viewer, 0 AS n FROM range(" + CLIENTS + ") t(i)");
        }
    }

    /** Gives the sorted times of the calls that ran to their end. */
    private long[] run(List<Viewer> viewers, Duration duration) throws Exception {
        long end = System.nanoTime() + duration.toNanos();
        ExecutorService threads =
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
        try (var prometheus = new ApiClient(httpAddress, ServerFixture.TOKEN);
                var owner = new TestClient(address, ServerFixture.TOKEN)) {
            var times = LongStream.builder();
            List<Callable<List<Long>>> tasks = viewers.stream()
                    .<Callable<List<Long>>>map(viewer -> () -> viewer.runUntil(end, prometheus))
                    .toList();
            for (Future<List<Long>> done :
                    threads.invokeAll(tasks, duration.plus(LONGEST_WAIT).toSeconds(), TimeUnit.SECONDS)) {
                done.get().forEach(times::add);
            }
            // Its samples are growth that was asked for.
            owner.sql.executeUpdate("DROP STREAM IF EXISTS metrics");
            return times.build().sorted().toArray();
        } finally {
            threads.shutdownNow();
        }
    }

    private static double millisAt(long[] sorted, double quantile) {
        return (double) sorted[(int) (quantile * (sorted.length - 1))] / 1e6;
    }

    /** The server needs a moment to notice that the clients have gone. */
    private Footprint settled() throws Exception {
        Footprint last = footprint();
        for (int attempt = 0; attempt < 100; attempt++) {
            Thread.sleep(300);
            Footprint next = footprint();
            if (next.budget() == last.budget()
                    && next.threads() == last.threads()
                    && next.descriptors() == last.descriptors()) {
                return next;
            }
            last = next;
        }
        throw new AssertionError("The server does not come to rest: " + last);
    }

    private Footprint footprint() throws IOException {
        server.getOutputStream().write('\n');
        server.getOutputStream().flush();
        return Footprint.parse(reports.readLine());
    }

    private interface Step {
        void run() throws Exception;
    }

    /** One client, which knows every answer by arithmetic. */
    private final class Viewer {
        private final int number;
        private final SplittableRandom random;
        private final List<Long> times = new ArrayList<>();
        private TestClient client;
        private long acknowledgedWrites;
        private int acknowledgedScrapes;

        Viewer(int number) {
            this.number = number;
            this.random = new SplittableRandom(number);
        }

        List<Long> runUntil(long end, ApiClient prometheus) throws Exception {
            times.clear();
            acknowledgedScrapes = 0;
            client = new TestClient(address, ServerFixture.TOKEN);
            try {
                do {
                    switch (random.nextInt(24)) {
                        case 0 -> cancel();
                        case 1 -> vanish();
                        case 2 -> timed(this::download);
                        case 3, 4, 5 -> timed(this::write);
                        case 6 -> timed(this::checkWrites);
                        case 7, 8 -> timed(() -> sendScrape(prometheus));
                        case 9, 10 -> timed(() -> checkScrapes(prometheus));
                        default -> timed(this::panel);
                    }
                } while (System.nanoTime() < end);
                checkWrites();
                checkScrapes(prometheus);
            } finally {
                client.close();
            }
            return times;
        }

        private void timed(Step call) throws Exception {
            long start = System.nanoTime();
            call.run();
            times.add(System.nanoTime() - start);
        }

        private void panel() {
            long kind = random.nextInt(KINDS);
            long count = EVENTS / KINDS;
            try (var query = client.sql.prepare("SELECT count(*), sum(i) FROM events WHERE kind = " + kind)) {
                assertThat(client.rows(query.execute()))
                        .containsExactly(count + " " + (kind * count + KINDS * count * (count - 1) / 2));
            }
        }

        private void download() {
            int count = random.nextInt(EVENTS / 2);
            FlightStream stream =
                    client.open(client.sql.execute("SELECT i FROM events WHERE i < " + count + " ORDER BY i"));
            long next = 0;
            while (stream.next()) {
                var column = (BigIntVector) stream.getRoot().getVector(0);
                for (int row = 0; row < column.getValueCount(); row++) {
                    if (column.get(row) != next++) {
                        throw new AssertionError("Row " + next + " is " + column.get(row));
                    }
                }
            }
            TestClient.abandon(stream);
            assertThat(next).isEqualTo(count);
        }

        private void write() {
            assertThat(client.sql.executeUpdate("UPDATE tally SET n = n + 1 WHERE viewer = " + number))
                    .isOne();
            acknowledgedWrites++;
        }

        private void checkWrites() {
            assertThat(client.rows("SELECT n FROM tally WHERE viewer = " + number))
                    .containsExactly(String.valueOf(acknowledgedWrites));
        }

        private void sendScrape(ApiClient prometheus) throws Exception {
            var scrape = new WriteMessage();
            for (int series = 0; series < SERIES; series++) {
                scrape.series("__name__", "work", "viewer", "v" + number, "part", "p" + series)
                        .sample(acknowledgedScrapes * 1_000L, 1);
            }
            assertThat(prometheus.write(scrape)).isEqualTo(new ApiClient.Reply(204, ""));
            acknowledgedScrapes++;
        }

        private void checkScrapes(ApiClient prometheus) throws Exception {
            String query = "sum(sum_over_time(work{viewer='v" + number + "'}[30d])) or vector(0)";
            assertThat(prometheus
                            .post("query", "query", query, "time", "1000000")
                            .data())
                    .endsWith("[1000000,'" + acknowledgedScrapes * SERIES + "']}]}");
        }

        private void cancel() {
            FlightInfo info = client.sql.execute(ServerFixture.ENDLESS);
            assertThat(client.sql
                            .cancelFlightInfo(new CancelFlightInfoRequest(info))
                            .getStatus())
                    .isEqualTo(CancelStatus.CANCELLED);
        }

        /** In a transaction that must never commit, with a temporary table, and in the middle of a result. */
        private void vanish() {
            client.sql.executeUpdate("CREATE TEMP TABLE mine AS FROM range(10000); BEGIN; DELETE FROM tally");
            FlightStream stream = client.open(client.sql.execute("FROM events a, events b"));
            assertThat(stream.next()).isTrue();
            client.close();
            TestClient.abandon(stream);
            client = new TestClient(address, ServerFixture.TOKEN);
        }
    }
}
