package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Stopped;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream with its summaries. Thread-safe, and without a thread of its own: whoever inserts rows executes the runs that
 * they make due, and whoever reads first follows the changes to its files and executes the runs that are behind.
 *
 * <p>An insert checks and writes its rows outside the lock. Once they are committed it has succeeded, whatever becomes
 * of the summaries: a summary that fails tells its readers. The holder of the lock never waits for a name in the catalog.
 */
public final class LiveStream {
    private final StreamState state;
    private final Lock lock = new ReentrantLock();
    private boolean isClosed;

    /** The stream and all its summaries, by their ids, at one moment. */
    public record Snapshot(Supplier<Plan> rows, Map<String, StreamSummary.View> summaries) {}

    /**
     * What a stream of a database folder has to commit besides rows.
     *
     * @param horizon the rows up to this time are past its retention
     */
    public record Backlog(List<UnsavedStates> states, long horizon) {}

    /** A stream that ends with its database. It takes in the files that its folder already has. */
    public LiveStream(Statement.CreateStream create, StreamContext context) {
        this.state = new StreamState(create, context, null);
        try {
            state.follow();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A stream of a database folder. It takes its later columns, its retention and its summaries from {@code store}. */
    public LiveStream(Statement.CreateStream create, StreamContext context, StreamStore store) {
        this.state = new StreamState(create, context, store);
    }

    public String name() {
        return state.layout().name();
    }

    /** A stand-in for its rows, to bind an INSERT, a DELETE or a summary's query to. */
    public Table definition() {
        return EstimatedRows.unknown(state.layout());
    }

    /** The {@link #definition()} of a stream with these columns. */
    public static Table definition(String name, List<Field> fields) {
        return EstimatedRows.unknown(Layout.ofStream(name, fields));
    }

    /** The position of the time among a stream's columns. Throws if there is none. */
    public static int timeField(String name, List<Field> fields) {
        return Layout.ofStream(name, fields).timeField();
    }

    /** The name of the stream that a summary's query reads, by its {@link #definition}. Fails for any other query. */
    public static String sourceOf(String summary, Plan query) {
        return new SummaryQuery(summary, query).stream().name();
    }

    /** The rows of {@code table} under the columns of a stream's {@link #definition}, which are found by name and cast. */
    public static Plan conform(Table table, Table definition) {
        Layout layout = ((EstimatedRows) definition).layout();
        layout.requireIn(
                table, IntStream.range(0, layout.fields().size()).boxed().toList());
        return layout.planOf(layout.read(List.of(table)));
    }

    /** Rows from before a stream gained the last of these columns, with NULL in those. */
    public static Batch widen(Batch rows, List<Field> fields) {
        return new Layout("", fields, 0).widen(rows);
    }

    /** Whether its rows are those of a stored table, so that they are written through the catalog. */
    public boolean isInTable() {
        return state.raw() instanceof TableRows;
    }

    /**
     * Adds all the rows or none, and returns their number. Not for a stream that {@link #isInTable}.
     *
     * @param batches gives borrowed batches of the stream's types, and then null
     */
    public long insert(Supplier<@Nullable Batch> batches) {
        try (Arrival arrival = state.newArrival();
                OwnRows.Draft draft = ((OwnRows) state.raw()).draft(arrival.layout())) {
            for (Batch batch = next(batches, arrival); batch != null; batch = next(batches, arrival)) {
                draft.write(batch);
            }
            if (arrival.rows() > 0) {
                withLock(() -> {
                    var segment = new Segment(arrival.span());
                    if (draft.commit(segment)) {
                        state.admit(segment, arrival);
                        afterCommit(state::executeDue);
                    }
                });
            }
            return arrival.rows();
        }
    }

    /** As {@link #insert}, for a stream that {@link #isInTable}. {@code writer} commits the batches that have passed the checks. */
    public long insertThrough(Consumer<Supplier<@Nullable Batch>> writer, Supplier<@Nullable Batch> batches) {
        try (Arrival arrival = state.newArrival()) {
            writer.accept(() -> next(batches, arrival));
            if (arrival.rows() > 0) {
                afterCommit(() -> withLock(() -> {
                    state.followInsert(arrival);
                    state.executeDue();
                }));
            }
            return arrival.rows();
        }
    }

    private static @Nullable Batch next(Supplier<@Nullable Batch> batches, Arrival arrival) {
        Batch batch = batches.get();
        if (batch == null) {
            return null;
        }
        Batch widened = arrival.layout().widen(batch);
        arrival.add(widened);
        return widened;
    }

    private static void afterCommit(Runnable work) {
        try {
            work.run();
        } catch (SheafException | Stopped _) {
            // The insert has succeeded. The work stays due, for the next insert or reader.
        }
    }

    /**
     * Carries out a DELETE that was bound to its {@link #definition}, and returns the number of rows. Not for a stream that
     * {@link #isInTable}. Inserts go on meanwhile, but the caller keeps other changes out.
     *
     * @param runner runs a plan, and lends its batches
     */
    public long delete(Statement.ChangeRows delete, BiConsumer<Plan, Consumer<Batch>> runner) {
        var held = new ArrayList<Segment>();
        try {
            Deletion deletion = locked(() -> {
                state.follow();
                state.requireAllRows();
                held.addAll(state.raw().segments());
                held.forEach(segment -> segment.addReaders(1));
                return new Deletion(state.layout(), (OwnRows) state.raw(), held);
            });
            for (Deletion.Part part : deletion.parts()) {
                runner.accept(
                        deletionOver(part.rows(), delete),
                        batch ->
                                deletion.pick(part, batch.column(delete.layout().rowId()), batch.rows()));
            }
            if (deletion.count() > 0) {
                withLock(() -> state.delete(deletion.picked()));
            }
            return deletion.count();
        } finally {
            regardless(() -> {
                held.forEach(segment -> segment.addReaders(-1));
                state.raw().settle(TumblingWindows.NEVER);
            });
        }
    }

    /** A DELETE that was bound to its {@link #definition}, as one from its {@code table}. */
    public Statement.ChangeRows deletionFrom(Table table, Statement.ChangeRows delete) {
        withLock(state::follow);
        Plan rows = deletionOver(Layout.scan(table.withRowIds().orElseThrow()), delete);
        return new Statement.ChangeRows(delete.target(), rows, delete.layout(), delete.assigned());
    }

    private Plan deletionOver(PlanNode rows, Statement.ChangeRows delete) {
        return Deletion.over(locked(() -> state.layout().after(state.retention().horizon(), rows)), delete.rows());
    }

    /** Not for a stream of a database folder, which is altered through the catalog. */
    public void alter(Statement.AlterStream alter) {
        withLock(() -> {
            state.widen(Stream.concat(state.layout().fields().stream(), alter.added().stream())
                    .toList());
            if (alter.setsRetention()) {
                state.retention().setLength(alter.retention());
            }
        });
    }

    /** For a stream of a database folder that has, or has had, these columns. */
    public void widenTo(List<Field> fields) {
        if (fields.size() > state.layout().fields().size()) {
            withLock(() -> state.widen(
                    fields.size() > state.layout().fields().size()
                            ? fields
                            : state.layout().fields()));
        }
    }

    public Snapshot snapshot() {
        return locked(() -> {
            state.catchUp();
            return state.snapshot();
        });
    }

    /** Builds the summary from the rows so far, or else fails and changes nothing. */
    public StreamSummary addSummary(Statement.CreateSummary create, Plan query) {
        return locked(() -> {
            StreamSummary summary = state.build(create, query);
            state.add(summary);
            return summary;
        });
    }

    /** The first states of a summary that is to be created in a database folder. The stream will find it there. */
    public UnsavedStates firstStates(Statement.CreateSummary create, Plan query) {
        return locked(() -> {
            StreamSummary summary = state.build(create, query);
            try {
                return state.stored().unsaved(summary, null, TumblingWindows.NEVER);
            } finally {
                summary.release();
            }
        });
    }

    /** Whether, since this last said so, enough rows have expired to be worth removing. For a stream that {@link #isInTable}. */
    public boolean hasRowsToRemove() {
        return locked(() -> state.retention().takeStep());
    }

    /** Ask again only when what this gave has been committed or given up. */
    public Backlog backlog() {
        return locked(() -> {
            state.catchUp();
            return new Backlog(state.stored().unsaved(), state.retention().horizon());
        });
    }

    public void dropSummary(StreamSummary summary) {
        regardless(() -> state.drop(summary));
    }

    public List<String> summaryNames() {
        return state.summaries().stream().map(StreamSummary::name).toList();
    }

    /** The lines of {@code EXPLAIN WORKLOAD}. */
    public List<String> explain(boolean analyze) {
        return locked(() -> {
            state.catchUp();
            return state.plan().explain(analyze);
        });
    }

    /** Frees what it has in memory. Files stay. */
    public void close() {
        regardless(() -> {
            isClosed = true;
            state.release();
        });
    }

    /** Holds the lock for work that neither an interrupt nor the stream's end may prevent. */
    private void regardless(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private void withLock(Runnable work) {
        var _ = locked(() -> {
            work.run();
            return work;
        });
    }

    private <T> T locked(Supplier<T> work) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SheafException(ErrorKind.CANCELLED, "The statement was cancelled", e);
        }
        try {
            if (isClosed) {
                throw dropped(name());
            }
            state.readClock();
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    public static SheafException dropped(String name) {
        return new SheafException(ErrorKind.NAME, "Stream \"" + name + "\" was dropped while the statement ran");
    }
}
