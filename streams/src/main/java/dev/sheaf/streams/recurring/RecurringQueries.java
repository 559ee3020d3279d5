package dev.sheaf.streams.recurring;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.OwnedThreads;
import dev.sheaf.sql.SqlScript;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The recurring queries of a session or of a database folder, and the thread that runs them. Thread-safe. Those that fell due at one instant run as
 * one batch, with that instant as {@code now()}. A query that has missed several turns runs once, for the latest.
 * Those that insert run before their batch, one by one, so each sees the rows of those before it.
 *
 * @param <R> the result of one query
 */
public final class RecurringQueries<R> implements AutoCloseable {
    /** The application may set its clock at any moment, so the thread looks at it this often. */
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(100);

    private final InstantSource clock;
    private final Runner<R> runner;
    private final @Nullable Supplier<List<RecurringQuery.Stored>> store;

    /** Held while results are delivered, which keeps them in order. It is taken before the monitor, never under it. */
    private final ReentrantLock delivery = new ReentrantLock();

    private final Map<String, RecurringQuery> queries = new LinkedHashMap<>();
    private final Map<String, RecurringQuery> storedById = new LinkedHashMap<>();
    private final Map<RecurringQuery, String> insertErrors = new HashMap<>();
    private final Map<RecurringQuery, Instant> lastTurns = new HashMap<>();
    private final OwnedThreads threads = new OwnedThreads(Thread.ofPlatform().name("sheaf-recurring"));
    private @Nullable Listener<R> listener;
    private @Nullable Thread timer;
    private volatile boolean isClosed;

    /** Runs the queries that fall due. */
    public interface Runner<R> {
        /** Starts them as one batch, and gives a result for each. */
        List<R> start(List<RecurringQuery> batch, Instant now);

        /** Runs one that inserts, to its end. Empty if it succeeds. */
        Optional<SheafException> insert(RecurringQuery query, Instant now);

        /** A result that throws when it is read. */
        R failed(SheafException cause);

        /** A second call does nothing. */
        void close(R result);

        /** Stops the running batch and any later one. Any thread may call it. */
        void cancel();
    }

    /** Borrows one result. */
    @FunctionalInterface
    public interface Listener<R> {
        void accept(String name, Instant time, R rows);
    }

    /** {@code store} gives the queries of a database folder that are to run here too. It is asked before each turn. */
    public RecurringQueries(
            InstantSource clock, Runner<R> runner, @Nullable Supplier<List<RecurringQuery.Stored>> store) {
        this.store = store;
        this.clock = clock;
        this.runner = runner;
    }

    public synchronized void create(Statement.CreateRecurringQuery create) {
        RecurringQuery old = queries.get(key(create.name()));
        if (old != null && create.onConflict() == Statement.OnConflict.FAIL) {
            throw new SheafException(ErrorKind.NAME, "Recurring query \"" + old.name() + "\" already exists");
        }
        if (old == null || create.onConflict() == Statement.OnConflict.REPLACE) {
            var query = new RecurringQuery(
                    create.name(),
                    create.period(),
                    SqlScript.parse(create.sql()).getFirst(),
                    null);
            forget(queries.put(key(create.name()), query));
            lastTurns.put(query, query.lastDue(clock.instant()));
            wakeTimer();
        }
    }

    public synchronized void drop(Statement.DropRecurringQuery drop) {
        RecurringQuery old = queries.remove(key(drop.name()));
        if (old == null && !drop.ifExists()) {
            String hint = Suggestions.hint(
                    drop.name(), all().stream().map(RecurringQuery::name).toList());
            throw new SheafException(ErrorKind.NAME, "Unknown recurring query \"" + drop.name() + "\"" + hint);
        }
        forget(old);
    }

    /** Whether it has one of this name that is not stored. */
    public synchronized boolean hasOwn(String name) {
        return queries.containsKey(key(name));
    }

    private void forget(@Nullable RecurringQuery query) {
        lastTurns.remove(query);
        insertErrors.remove(query);
    }

    /** Looks for stored queries that have come or gone. */
    public synchronized void followStore() {
        if (store == null || isClosed) {
            return;
        }
        var former = new HashMap<>(storedById);
        var current = new LinkedHashMap<String, RecurringQuery>();
        for (RecurringQuery.Stored stored : store.get()) {
            RecurringQuery query = former.remove(stored.id());
            if (query == null) {
                query = new RecurringQuery(
                        stored.name(),
                        stored.period(),
                        SqlScript.parse(stored.sql()).getFirst(),
                        stored);
                lastTurns.put(query, query.lastDue(stored.lastTurn()));
            }
            current.put(stored.id(), query);
        }
        former.values().forEach(this::forget);
        storedById.clear();
        storedById.putAll(current);
        if (timer == null) {
            wakeTimer();
        }
    }

    /** Why an INSERT failed at its last turn here, if it did. */
    public synchronized Optional<String> errorOf(RecurringQuery insert) {
        return Optional.ofNullable(insertErrors.get(insert));
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The stored ones, and then the others in the order of their creation. */
    public synchronized List<RecurringQuery> all() {
        return Stream.concat(storedById.values().stream(), queries.values().stream())
                .toList();
    }

    private boolean canRun(RecurringQuery query) {
        return listener != null || query.inserts();
    }

    public synchronized void listen(Listener<R> next) {
        listener = next;
        followStore();
        wakeTimer();
    }

    private void wakeTimer() {
        if (timer != null) {
            LockSupport.unpark(timer);
        } else if (!isClosed
                && ((listener != null && store != null) || all().stream().anyMatch(this::canRun))) {
            timer = threads.newThread(this::keepRunning);
            timer.start();
        }
    }

    /** What the listener throws is reported as for any thread, but does not end the queries. */
    private void keepRunning() {
        while (!isClosed) {
            try {
                LockSupport.parkNanos(untilNextTurn().toNanos());
                runDue();
            } catch (RuntimeException | AssertionError e) {
                if (!isClosed) {
                    Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
                    LockSupport.parkNanos(LONGEST_SLEEP.toNanos());
                }
            }
            // An interrupt that the listener left behind would cancel every later batch.
            var _ = Thread.interrupted();
        }
    }

    private synchronized Duration untilNextTurn() {
        Instant now = clock.instant();
        return lastTurns.entrySet().stream()
                .filter(turn -> canRun(turn.getKey()))
                .map(turn ->
                        Duration.between(now, turn.getValue().plus(turn.getKey().period())))
                .map(wait -> wait.isNegative() ? Duration.ZERO : wait)
                .reduce(LONGEST_SLEEP, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** Delivers every result, and then throws the first thing that the listener threw. Within a listener it does nothing. */
    public void runDue() {
        if (delivery.isHeldByCurrentThread()) {
            return;
        }
        var failures = new ArrayList<RuntimeException>();
        try {
            delivery.lockInterruptibly();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Failures.cancelled("The query was cancelled");
        }
        try {
            takeTurns().forEach((time, batch) -> run(time, batch, failures));
        } finally {
            delivery.unlock();
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private synchronized SortedMap<Instant, List<RecurringQuery>> takeTurns() {
        var batches = new TreeMap<Instant, List<RecurringQuery>>();
        Instant now = clock.instant();
        followStore();
        for (RecurringQuery query : all().stream().filter(this::canRun).toList()) {
            Instant due = query.lastDue(now);
            if (due.isAfter(lastTurns.getOrDefault(query, due))) {
                lastTurns.put(query, due);
                batches.computeIfAbsent(due, _ -> new ArrayList<>()).add(query);
            }
        }
        return batches;
    }

    private void run(Instant time, List<RecurringQuery> due, List<RuntimeException> failures) {
        for (RecurringQuery query : due.stream().filter(RecurringQuery::inserts).toList()) {
            Optional<SheafException> failure = isWanted(query) ? runner.insert(query, time) : Optional.empty();
            record(query, failure.map(SheafException::getMessage).orElse(null));
            failure.ifPresent(cause -> deliver(time, List.of(query), List.of(runner.failed(cause)), failures));
        }
        List<RecurringQuery> batch =
                due.stream().filter(query -> !query.inserts()).toList();
        if (!batch.isEmpty()) {
            deliver(time, batch, runner.start(batch, time), failures);
        }
    }

    private synchronized void record(RecurringQuery insert, @Nullable String error) {
        insertErrors.compute(insert, (_, _) -> isWanted(insert) ? error : null);
    }

    private synchronized boolean isWanted(RecurringQuery query) {
        return !isClosed && lastTurns.containsKey(query);
    }

    private void deliver(Instant time, List<RecurringQuery> batch, List<R> outputs, List<RuntimeException> failures) {
        try {
            for (int i = 0; i < batch.size(); i++) {
                Listener<R> receiver = receiverOf(batch.get(i));
                try {
                    if (receiver != null) {
                        receiver.accept(batch.get(i).name(), time, outputs.get(i));
                    }
                } catch (RuntimeException e) {
                    failures.add(e);
                } finally {
                    runner.close(outputs.get(i));
                }
            }
        } finally {
            outputs.forEach(runner::close);
        }
    }

    /** Null if the query has been dropped since it fell due. */
    private synchronized @Nullable Listener<R> receiverOf(RecurringQuery query) {
        return isWanted(query) ? listener : null;
    }

    /** Cancels the running batch, and waits for the thread to end, unless it is that thread's listener that closes. */
    @Override
    public void close() {
        Thread running;
        synchronized (this) {
            isClosed = true;
            running = timer;
        }
        runner.cancel();
        if (running != null && !running.equals(Thread.currentThread())) {
            running.interrupt();
            threads.awaitExit();
        }
    }
}
