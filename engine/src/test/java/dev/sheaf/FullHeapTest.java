package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application, in a JVM of its own, that fills the heap to its last byte while queries run. */
class FullHeapTest {
    private static final int ROUNDS = Integer.getInteger("heap.rounds", 3);

    @Test
    void everyQueryEndsAndTheSessionStaysUsable(@TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName(),
                        Integer.toString(ROUNDS))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean hasEnded = child.waitFor(60L * ROUNDS, TimeUnit.SECONDS);
            assertThat(hasEnded).as(Files.readString(output)).isTrue();
            assertThat(child.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    static final class Application {
        private static final String FOREVER = " FROM generate_series(1, 1000000000000000) AS s(i)";
        private static final String BATCH = "SELECT sum(i % 7)" + FOREVER + "; SELECT i" + FOREVER
                + "; SELECT i % 1000, max(i::VARCHAR)" + FOREVER + " GROUP BY 1; SELECT count(*)" + FOREVER
                + " JOIN range(1000) t(j) ON i % 2000 = j";

        private static Object[] ballast;

        private Application() {}

        public static void main(String[] arguments) throws InterruptedException {
            var database = new ClientContext();
            try (var session = new Session(database)) {
                session.execute("SET threads = 3; SET sharing = 'always'");
                // A class whose initializer runs out of memory is lost for good, which no library can mend.
                round(session, false, false);
                for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
                    round(session, true, round % 2 == 1);
                    while (database.budget().used() > 0) {
                        Thread.sleep(10);
                    }
                    List<Row> sum = session.sql("SELECT sum(i) FROM range(1000000) s(i)")
                            .execute()
                            .toList();
                    if (sum.getFirst().getLong(0) != 499_999_500_000L) {
                        throw new AssertionError(sum);
                    }
                }
            }
        }

        private static void round(Session session, boolean fills, boolean closesWhileFull) throws InterruptedException {
            Result[] results = new Result[5];
            Results batch = session.execute(BATCH, Duration.ofMillis(1500));
            for (int i = 0; i < batch.size(); i++) {
                results[i] = batch.get(i);
            }
            results[4] = session.execute("SELECT sum(i % 7)" + FOREVER, Duration.ofMillis(1500))
                    .get(0);
            if (fills) {
                fillHeap();
                Thread.sleep(500);
            }
            for (int i = 0; closesWhileFull && i < results.length; i++) {
                try {
                    results[i].close();
                } catch (OutOfMemoryError _) {
                    // Then its timeout has to end it.
                }
            }
            ballast = null;
            for (Result result : results) {
                expectToStop(result);
            }
        }

        private static void fillHeap() {
            for (int length = 1 << 16; length > 0; length /= 4) {
                try {
                    while (true) {
                        Object[] more = new Object[length];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError _) {
                    // Smaller pieces may still fit.
                }
            }
        }

        private static void expectToStop(Result result) {
            try {
                long expected = 1;
                for (Row row : result.rows()) {
                    if (row.getLong(0) != expected++) {
                        throw new AssertionError("A row that the query does not have: " + row);
                    }
                }
                throw new AssertionError("An endless query has ended without an error");
            } catch (SheafException e) {
                if (!List.of(ErrorKind.TIMEOUT, ErrorKind.RESOURCE, ErrorKind.CANCELLED)
                        .contains(e.kind())) {
                    throw e;
                }
            }
        }
    }
}
