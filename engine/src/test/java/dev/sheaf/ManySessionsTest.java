package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sixteen sessions mix queries, writes, cancels and closes, from a seed. Every answer is then compared with the same query
 * run alone, in a database to which the writes are applied one by one.
 *
 * <p>Each write adds its own text to {@code history}, in the transaction that changes {@code facts}. So the history gives the
 * order of the commits, and a query that also counts its rows says which snapshot it saw.
 */
@Timeout(600)
class ManySessionsTest {
    private static final int SESSIONS = 16;
    private static final int STEPS = Integer.getInteger("sessions.steps", 25);
    private static final long SEED = Long.getLong("sessions.seed", 0);

    private static final List<String> QUERIES = List.of(
            "SELECT sum(v), count(*) FROM facts WHERE k <= $1",
            "SELECT k, max(v), avg(v)::DECIMAL(18, 4) FROM facts WHERE id % 7 <> $1 GROUP BY k",
            "SELECT name, sum(v) FROM facts JOIN kinds USING (k) WHERE k >= $1 GROUP BY name",
            "SELECT id, v FROM facts WHERE k = $1 ORDER BY v DESC, id LIMIT 5",
            "SELECT k, count(*), sum(price) FROM filed WHERE id % 5 <= $1 GROUP BY k",
            "SELECT f.k, sum(f.v + p.price) FROM facts f JOIN filed p USING (id) WHERE p.k = $1 GROUP BY 1",
            "SELECT sum(100 / (k - 2 * $1 - 4)) FROM facts",
            "SELECT v FROM facts WHERE id = $1");

    private final MemoryBudget budget = new MemoryBudget(1 << 29);
    private final Database database = new Database(new DatabaseInstance(InstantSource.system(), budget));
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final AtomicInteger committed = new AtomicInteger();

    @TempDir
    Path folder;

    /** {@code snapshot} is how many writes it saw. */
    private record Answer(String query, int parameter, int snapshot, List<String> rows) {}

    private void load(Session session) {
        session.execute("""
                CREATE TABLE facts AS SELECT i AS id, i %% 8 AS k, (i * 7919) %% 1000 AS v FROM range(400000) r(i);
                CREATE TABLE kinds AS SELECT i AS k, 'kind ' || i AS name FROM range(8) r(i);
                CREATE TABLE history (statement VARCHAR);
                CREATE VIEW filed AS FROM '%s/filed.parquet'""".formatted(folder));
    }

    @Test
    void everyAnswerIsThatOfItsSnapshot() throws InterruptedException, ExecutionException {
        List<String> history;
        try (database;
                Session first = database.connect();
                ExecutorService clients = Executors.newFixedThreadPool(SESSIONS)) {
            first.execute("COPY (SELECT i AS id, i % 8 AS k, i % 97 AS price FROM range(400000) r(i)) TO '" + folder
                    + "/filed.parquet' (ROW_GROUP_SIZE 50000)");
            load(first);
            List<Callable<Object>> work = IntStream.range(0, SESSIONS)
                    .mapToObj(client -> Executors.callable(() -> act(client)))
                    .toList();
            for (Future<Object> outcome : clients.invokeAll(work)) {
                outcome.get();
            }
            history = first.sql("FROM history").execute().toList().stream()
                    .map(row -> row.getString(0))
                    .toList();
            assertThat(first.sql("FROM query_log() WHERE batch_size > 1 OR attached")
                            .execute()
                            .toList())
                    .isNotEmpty();
        }
        assertThat(budget.used()).isZero();
        assertThat(history).hasSize(committed.get()).isNotEmpty();
        assertThat(answers).hasSizeGreaterThan(SESSIONS * STEPS / 3);
        replay(history);
    }

    private void act(int client) {
        var random = new Random(SEED * SESSIONS + client);
        Session session = database.connect();
        for (int step = 0; step < STEPS; step++) {
            String query = QUERIES.get(random.nextInt(QUERIES.size()));
            int parameter = random.nextInt(4);
            switch (random.nextInt(20)) {
                case 0 -> write(session, client, random);
                case 1 -> start(session, query, parameter).cancel();
                case 2 -> {
                    // It is left open for the session to close.
                    var _ = start(session, query, parameter);
                }
                case 3 -> {
                    var _ = start(session, query, parameter);
                    session.close();
                    session = database.connect();
                }
                default -> ask(session, query, parameter);
            }
        }
        session.close();
    }

    /** Each client has rows of its own, so its transactions mean the same in whatever order they commit. */
    private void write(Session session, int client, Random random) {
        String own = " WHERE id % 64 = " + (client + SESSIONS * random.nextInt(4));
        String statement = switch (random.nextInt(3)) {
            case 0 -> "UPDATE facts SET v = v + " + random.nextInt(1000) + own;
            case 1 -> "DELETE FROM facts" + own + " AND v % 3 = " + random.nextInt(3);
            default -> "INSERT INTO facts SELECT id + 64000000, k, v FROM facts" + own + " AND id < 1000";
        };
        session.execute("BEGIN;" + statement + "; INSERT INTO history VALUES ('" + statement + "')");
        if (random.nextInt(4) == 0) {
            session.rollback();
        } else {
            session.commit();
            committed.incrementAndGet();
        }
    }

    private static Result start(Session session, String query, int parameter) {
        return session.prepare(
                        "SELECT * FROM (SELECT count(*) AS snapshot FROM history) LEFT JOIN (" + query + ") ON true")
                .execute(parameter);
    }

    private void ask(Session session, String query, int parameter) {
        int before = committed.get();
        List<String> rows = rows(session, query, parameter);
        int snapshot =
                rows.isEmpty() ? before : Integer.parseInt(rows.getFirst().split("[(,]", -1)[1]);
        assertThat(snapshot).as("the writes that it saw").isGreaterThanOrEqualTo(before);
        answers.add(new Answer(query, parameter, snapshot, rows));
    }

    /** Sorted, and none for a division by zero, which does not depend on the snapshot. */
    private static List<String> rows(Session session, String query, int parameter) {
        try (Result result = start(session, query, parameter)) {
            return SessionFixture.texts(result).stream().sorted().toList();
        } catch (SheafException e) {
            assertThat(e).hasMessageContaining("zero");
            return List.of();
        }
    }

    private void replay(List<String> history) {
        try (Session alone = Sheaf.open()) {
            alone.set("sharing", "off");
            load(alone);
            int applied = 0;
            for (Answer answer : answers.stream()
                    .sorted(Comparator.comparingInt(Answer::snapshot))
                    .toList()) {
                for (; applied < answer.snapshot(); applied++) {
                    alone.execute(history.get(applied) + "; INSERT INTO history VALUES ('')");
                }
                assertThat(answer.rows()).as("%s", answer).isEqualTo(rows(alone, answer.query(), answer.parameter()));
            }
        }
    }
}
