package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sixteen threads on one session, which stop some of their queries in every way. {@code -Dstress.count=10000} is a full run. */
class StressTest extends SharingFixture {
    private static final int COUNT = Integer.getInteger("stress.count", 200);
    private static final int THREADS = 16;

    private static final List<String> QUERIES = List.of(
            "SELECT city, count(*), sum(amount) FROM readings GROUP BY city",
            "SELECT min(val), max(val) FROM readings WHERE parts = 1",
            "SELECT id, note FROM readings WHERE id < 9000",
            "SELECT id FROM readings WHERE val > 990 LIMIT 5",
            "SELECT id FROM readings ORDER BY note DESC LIMIT 7",
            "SELECT model, avg(val) FROM readings JOIN devices USING (device) GROUP BY model",
            "SELECT count(DISTINCT note) FROM readings",
            "SELECT count(*), max(b.note) FROM readings a JOIN readings b ON a.id = b.id + 1 WHERE a.parts = 2",
            "SELECT max(r * id) FROM (SELECT id, rank() OVER (PARTITION BY city ORDER BY note) r FROM readings)",
            "SELECT count(*) FROM devices d WHERE EXISTS (SELECT 1 FROM readings r WHERE r.device = d.device AND val < 3)",
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 40) SELECT sum(n) FROM r",
            "SELECT 1");

    private final ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger stopped = new AtomicInteger();

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void mixedQueriesWithRandomCancelsGiveRightAnswersAndLeaveNoMemory() throws Exception {
        List<List<String>> expected = answers("off", QUERIES.toArray(String[]::new));
        session.execute("SET sharing = 'auto'; SET threads = 4; SET memory_limit = '96MB'");
        long tables = database.budget().used();
        var left = new AtomicInteger(COUNT);
        try (canceller;
                ExecutorService clients = Executors.newFixedThreadPool(THREADS)) {
            List<Callable<Void>> tasks = IntStream.range(0, THREADS)
                    .<Callable<Void>>mapToObj(seed -> () -> {
                        var random = new SplittableRandom(seed);
                        for (int size = 1; left.getAndAdd(-size) > 0; size = random.nextInt(4) == 0 ? 3 : 1) {
                            runBatch(random.ints(size, 0, QUERIES.size()).toArray(), expected, random);
                        }
                        return null;
                    })
                    .toList();
            for (Future<Void> client : clients.invokeAll(tasks)) {
                client.get();
            }
        }
        assertThat(answered.get() + stopped.get()).isGreaterThanOrEqualTo(COUNT);
        assertThat(answered.get()).isGreaterThan(COUNT / 2);
        assertThat(stopped.get()).isPositive();
        assertThat(database.budget().used()).isEqualTo(tables);
        assertThat(database.disk().used()).isZero();
    }

    private void runBatch(int[] queries, List<List<String>> expected, SplittableRandom random) {
        String script = Arrays.stream(queries).mapToObj(QUERIES::get).collect(Collectors.joining(";"));
        int way = random.nextInt(10);
        Duration delay = Duration.ofNanos(1 + random.nextInt(30_000_000));
        try (Results results = way == 0 ? session.execute(script, delay) : session.execute(script)) {
            Result victim = results.get(random.nextInt(queries.length));
            if (way == 1 || way == 2) {
                Runnable stop = way == 1 ? victim::cancel : victim::close;
                var _ = canceller.schedule(stop, delay.toNanos(), TimeUnit.NANOSECONDS);
            }
            for (int i = queries.length - 1; i >= 0; i--) {
                Result result = results.get(i);
                if (way == 3 && result.equals(victim)) {
                    // Its first rows are awaited, and the rest stay unread while the others run.
                    assertThat(result.rows().iterator().hasNext()).isTrue();
                    stopped.incrementAndGet();
                } else {
                    read(result, expected.get(queries[i]), way == 0 || (way < 3 && result.equals(victim)));
                }
            }
        } catch (SheafException e) {
            if (way != 0 || e.kind() != ErrorKind.TIMEOUT) {
                throw e;
            }
            stopped.addAndGet(queries.length);
        }
    }

    private void read(Result result, List<String> expected, boolean mayBeStopped) {
        try {
            assertThat(texts(result).stream().sorted().toList()).isEqualTo(expected);
            answered.incrementAndGet();
        } catch (SheafException e) {
            if (!mayBeStopped || (e.kind() != ErrorKind.CANCELLED && e.kind() != ErrorKind.TIMEOUT)) {
                throw e;
            }
            stopped.incrementAndGet();
        }
    }
}
