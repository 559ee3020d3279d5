package dev.sheaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Default limits protect the heap, however many databases share it. */
class SmallHeapTest {
    @Test
    @Timeout(180)
    void theBudgetRunsOutBeforeTheHeap() throws IOException, InterruptedException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
    }

    static final class Application {
        private Application() {}

        public static void main(String[] arguments) throws InterruptedException, ExecutionException {
            for (int width : new int[] {170, 260}) {
                assertRefused("CREATE TABLE t AS SELECT repeat('x', " + width + ") || i FROM range(9000000) r(i)");
            }
            assertRefused("CREATE TABLE t AS SELECT len(list(i)) FROM range(90000000) r(i)");
            for (int abandoned = 0; abandoned < 2; abandoned++) {
                Sheaf.open().execute("CREATE TABLE t AS FROM range(6000000)").close();
            }
            // These spill.
            assertAllAnswer(
                    400_000, "SELECT count(*) FROM (SELECT DISTINCT i * 7919, i % 1000 FROM range(400000) r(i))");
            // These cannot, and so wait for each other.
            assertAllAnswer(400_000, "SELECT median(i)::BIGINT FROM range(800001) r(i)");
        }

        private static void assertRefused(String statement) {
            try (Session session = Sheaf.open()) {
                session.execute(statement).close();
                throw new AssertionError("It fits: " + statement);
            } catch (SheafException e) {
                assertThat(e).hasMessageContaining("of the memory_limit");
            }
        }

        private static void assertAllAnswer(long expected, String query)
                throws InterruptedException, ExecutionException {
            Callable<Object> request = () -> {
                try (Session session = Sheaf.open()) {
                    return session.sql(query).execute().toList().getFirst().get(0);
                }
            };
            try (ExecutorService clients = Executors.newFixedThreadPool(8)) {
                for (Future<Object> answer : clients.invokeAll(Collections.nCopies(8, request))) {
                    assertThat(answer.get()).isEqualTo(expected);
                }
            }
        }
    }
}
