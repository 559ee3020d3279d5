package dev.sheaf.streams.recurring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The schedule by itself: a result is just its query's name. */
class RecurringQueriesTest {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    private final List<String> batches = new CopyOnWriteArrayList<>();
    private final List<String> closed = new CopyOnWriteArrayList<>();
    private final List<String> delivered = new CopyOnWriteArrayList<>();
    private final RecurringQueries<String> queries = new RecurringQueries<>(now::get, new NamingRunner(), null);

    private final class NamingRunner implements RecurringQueries.Runner<String> {
        @Override
        public List<String> start(List<RecurringQuery> batch, Instant time) {
            List<String> names = batch.stream().map(RecurringQuery::name).toList();
            batches.add(names + " at " + time.getEpochSecond());
            return names;
        }

        @Override
        public Optional<SheafException> insert(RecurringQuery query, Instant time) {
            batches.add(query.name() + " inserts at " + time.getEpochSecond());
            return Optional.empty();
        }

        @Override
        public String failed(SheafException cause) {
            return cause.getMessage();
        }

        @Override
        public void close(String result) {
            closed.add(result);
        }

        @Override
        public void cancel() {}
    }

    @AfterEach
    void close() {
        queries.close();
    }

    @Test
    void queriesThatFallDueTogetherAreOneBatchAndMissedTurnsRunOnce() {
        create("often", 10);
        create("seldom", 60);
        queries.listen((_, _, result) -> delivered.add(result));
        IntStream.of(9, 10, 60, 135).forEach(this::advanceTo);
        assertThat(batches)
                .containsExactly("[often] at 10", "[often, seldom] at 60", "[seldom] at 120", "[often] at 130");
        assertThat(delivered).containsExactly("often", "often", "seldom", "seldom", "often");
    }

    @Test
    void onlyInsertsRunWithoutAListener() {
        create("q", 10);
        queries.create(new Statement.CreateRecurringQuery(
                "rule", Duration.ofSeconds(10), "INSERT INTO t VALUES (1)", Statement.OnConflict.FAIL, false));
        advanceTo(10);
        assertThat(batches).containsExactly("rule inserts at 10");
    }

    @Test
    void aQueryThatIsDroppedWithinItsBatchIsClosedUndelivered() {
        create("first", 10);
        create("second", 10);
        queries.listen((_, _, result) -> {
            delivered.add(result);
            queries.drop(new Statement.DropRecurringQuery("SECOND", true));
        });
        advanceTo(10);
        assertThat(delivered).containsExactly("first");
        assertThat(closed).contains("first", "second");
    }

    @Test
    void namesAreUniqueInAnyCase() {
        create("load", 10);
        assertThatThrownBy(() -> create("LOAD", 20)).hasMessageContaining("\"load\" already exists");
    }

    @Test
    void eachKindOfBatchRunsWhereNoLargerOneDoes() {
        create("often", 10);
        create("seldom", 60);
        assertThat(BatchKind.of(queries.all()))
                .extracting(kind -> kind.queries().size(), kind -> Math.round(kind.perSecond() * 60))
                .containsExactly(tuple(1, 5L), tuple(2, 1L));
    }

    private void create(String name, int seconds) {
        queries.create(new Statement.CreateRecurringQuery(
                name, Duration.ofSeconds(seconds), "SELECT 1", Statement.OnConflict.FAIL, false));
    }

    private void advanceTo(int second) {
        now.set(Instant.ofEpochSecond(second));
        queries.runDue();
    }
}
