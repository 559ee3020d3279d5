package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream with its summaries. Thread-safe, and without a thread of its own: whoever inserts rows executes the runs that
 * they make due, and whoever reads first follows the changes in the folder and executes the runs that are behind.
 *
 * <p>An insert checks and writes its rows outside the lock. Once they are committed it has succeeded, whatever becomes
 * of the summaries: a summary that fails tells its readers.
 */
public final class LiveStream {
    private final Layout layout;
    private final List<Integer> requiredFields;
    private final StreamContext context;
    private final RawRows raw;
    private final Traffic traffic;
    private final Lock lock = new ReentrantLock();
    private final List<StreamSummary> summaries = new CopyOnWriteArrayList<>();
    private final StreamTime time;
    /** Of each file in the folder, so that the time can be found again when some are gone. */
    private final Map<Segment, RowTimes> timesOfFiles = new HashMap<>();
    /** The stream's time as the holder of the lock sees it, which the clock does not move in the midst of its work. */
    private long watermark = TumblingWindows.NEVER;

    private @Nullable StandingPlan plan;
    private boolean isClosed;

    /** The stream and all its summaries at one moment. */
    public record Snapshot(Supplier<Plan> rows, Map<StreamSummary, StreamSummary.View> summaries) {}

    /** Takes in the files that its folder already has. Its time is its first timestamp column. */
    public LiveStream(Statement.CreateStream create, StreamContext context) {
        List<Field> fields =
                create.columns().stream().map(ColumnDefinition::field).toList();
        int timeField = IntStream.range(0, fields.size())
                .filter(field -> isTimestamp(fields.get(field).type()))
                .findFirst()
                .orElseThrow(() ->
                        new SheafException(ErrorKind.INVALID, "Stream " + create.name() + " needs a TIMESTAMP column"));
        this.layout = new Layout(create.name(), fields, timeField);
        this.requiredFields = IntStream.range(0, fields.size())
                .filter(field ->
                        field == timeField || create.columns().get(field).notNull())
                .boxed()
                .toList();
        this.context = context;
        this.time = new StreamTime(layout, context.clock());
        this.traffic = new Traffic(layout);
        String location = create.location();
        this.raw = location == null
                ? new MemoryRows(layout, context.budget())
                : new FolderRows(layout, location, context.formats(), context.budget());
        try {
            followFolder();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static boolean isTimestamp(DataType type) {
        return Timeline.isPoint(type) && !type.equals(DataType.DATE);
    }

    public String name() {
        return layout.name();
    }

    /** A stand-in for its rows, to bind an INSERT or a summary's query to. */
    public Table definition() {
        return EstimatedRows.unknown(layout);
    }

    /** The name of the stream that a summary's query reads, by its {@link #definition}. Fails for any other query. */
    public static String sourceOf(String summary, Plan query) {
        return new SummaryQuery(summary, query).stream().name();
    }

    /** The rows of {@code table} under the stream's columns, which are found by name and cast. */
    public Plan conform(Table table) {
        return layout.planOf(layout.read(List.of(table)));
    }

    public List<DataType> types() {
        return layout.types();
    }

    /**
     * Adds all the rows or none, and returns their number.
     *
     * @param batches gives borrowed batches of the stream's types, and then null
     */
    public long insert(Supplier<@Nullable Batch> batches) {
        try (Arrival arrival = newArrival(summaries);
                RawRows.Draft draft = raw.draft()) {
            for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
                arrival.add(batch);
                draft.write(batch);
            }
            return arrival.rows() == 0
                    ? 0
                    : locked(() -> {
                        var segment = new Segment(arrival.span());
                        draft.commit(segment);
                        if (!(raw instanceof FolderRows folder) || folder.holds(segment)) {
                            admitNew(segment, arrival);
                            executeDue();
                        }
                        return arrival.rows();
                    });
        }
    }

    private void executeDue() {
        try {
            execute(run -> run.isDue(watermark));
        } catch (SheafException _) {
            // Planning was cancelled, but the insert has succeeded. The runs stay due, for the next insert or reader.
        }
    }

    private Arrival newArrival(List<StreamSummary> countingLateRows) {
        return new Arrival(layout, requiredFields, countingLateRows, time, context.budget());
    }

    private void admit(Segment segment, Arrival arrival) {
        RowTimes times = arrival.take();
        if (raw instanceof FolderRows) {
            timesOfFiles.put(segment, times);
        }
        time.add(times);
        watermark = time.watermark();
        summaries.forEach(summary -> summary.await(segment));
    }

    private void admitNew(Segment segment, Arrival arrival) {
        long before = watermark;
        admit(segment, arrival);
        if (traffic.record(arrival, before, watermark)) {
            plan = null;
        }
    }

    /** Each new file is read through once, so that a bad one is refused whole. It does not hold up the others. */
    private void followFolder() {
        if (!(raw instanceof FolderRows folder)) {
            return;
        }
        FolderRows.Changes changes = folder.refresh();
        boolean isRearranged = timesOfFiles.keySet().removeAll(changes.gone());
        if (isRearranged) {
            rebuild();
        }
        var failures = new ArrayList<SheafException>();
        for (StoredFile file : changes.added()) {
            try {
                take(file, folder, isRearranged);
            } catch (SheafException e) {
                if (e.kind() == ErrorKind.CANCELLED) {
                    throw e;
                }
                failures.add(new SheafException(
                        e.kind(),
                        "Stream " + name() + " cannot take the file '" + file.path() + "': " + e.getMessage(),
                        e));
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    /** An aggregate cannot give rows back, so the time and the summaries start again from the files that remain. */
    private void rebuild() {
        time.reset(timesOfFiles.values());
        watermark = time.watermark();
        List<Segment> remaining = raw.segments();
        summaries.forEach(summary -> summary.startFrom(remaining, watermark));
        plan = null;
    }

    /** A file that comes as others go most likely holds their rows, which are neither late nor traffic. */
    private void take(StoredFile file, FolderRows folder, boolean replacesOthers) {
        try (Arrival arrival = newArrival(replacesOthers ? List.of() : summaries)) {
            Table table = folder.open(List.of(file));
            SheafException failure = context.run(List.of(new StreamContext.Job(conform(table), arrival::add)))
                    .get(0);
            if (failure != null) {
                throw failure;
            }
            var segment = new Segment(arrival.span());
            folder.add(segment, file, table);
            if (arrival.rows() == 0) {
                return;
            }
            if (replacesOthers) {
                admit(segment, arrival);
            } else {
                admitNew(segment, arrival);
            }
        }
    }

    private StandingPlan plan() {
        if (plan == null || !plan.policy().equals(context.policy())) {
            List<StreamSummary> working =
                    summaries.stream().filter(summary -> !summary.isBroken()).toList();
            // Under a guard of its own, since the statement's would answer a deep plan by repeating a committed insert.
            plan = Failures.guard(() -> new StandingPlan(layout, working, traffic, raw, context));
        }
        return plan;
    }

    /** Without a summary, nothing has read the rows yet, so they stay. */
    private void execute(Predicate<Run> isWanted) {
        List<Run> runs = plan().runs();
        List<Run> wanted = runs.stream().filter(isWanted).toList();
        wanted.forEach(run -> run.execute(watermark));
        if (!wanted.isEmpty() || runs.isEmpty()) {
            raw.settle(runs.isEmpty() || context.policy().retainRawData() ? TumblingWindows.NEVER : watermark);
        }
        if (wanted.stream().flatMap(run -> run.members().stream()).anyMatch(StreamSummary::isBroken)) {
            plan = null;
        }
    }

    private void catchUp() {
        followFolder();
        execute(run -> run.isDue(watermark) || run.isBehind(watermark));
    }

    public Snapshot snapshot() {
        return locked(() -> {
            catchUp();
            var views = new HashMap<StreamSummary, StreamSummary.View>();
            summaries.forEach(summary -> views.put(summary, summary.view(watermark)));
            return new Snapshot(rows(), views);
        });
    }

    /** A statement that reads only summaries should not pay for opening every file, so that waits until it is asked. */
    private Supplier<Plan> rows() {
        Supplier<List<Table>> tables = raw.snapshot();
        return () -> layout.planOf(layout.read(tables.get()));
    }

    /** Builds the summary from the rows so far, or else fails and changes nothing. */
    public StreamSummary addSummary(Statement.CreateSummary create, Plan query) {
        var summary = new StreamSummary(
                new SummaryQuery(create.name(), query), create.width(), create.retention(), context.budget());
        if (!summary.query().stream().equals(layout)) {
            throw new SheafException(
                    ErrorKind.INVALID, "Stream \"" + name() + "\" was replaced while the summary was being created");
        }
        return locked(() -> {
            followFolder();
            TimeSpan dropped = raw.dropped();
            if (!dropped.isEmpty() && dropped.latest() > summary.expiredThrough(watermark)) {
                throw TimedTable.droppedRows("Summary " + create.name(), layout, dropped);
            }
            summary.startFrom(raw.segments(), watermark);
            new Run(summary.windows(), List.of(summary), raw, context).execute(watermark);
            SheafException failure = summary.failure(watermark);
            if (failure != null) {
                summary.release();
                throw failure;
            }
            summaries.add(summary);
            plan = null;
            return summary;
        });
    }

    public void dropSummary(StreamSummary summary) {
        lock.lock();
        try {
            summaries.remove(summary);
            summary.release();
            plan = null;
        } finally {
            lock.unlock();
        }
    }

    public List<String> summaryNames() {
        return summaries.stream().map(StreamSummary::name).toList();
    }

    /** The lines of {@code EXPLAIN WORKLOAD}. */
    public List<String> explain(boolean analyze) {
        return locked(() -> {
            catchUp();
            return plan().explain(analyze);
        });
    }

    /** Frees its rows in memory. The files of its folder stay. */
    public void close() {
        lock.lock();
        try {
            isClosed = true;
            raw.release();
            time.reset(List.of());
        } finally {
            lock.unlock();
        }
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
                throw new SheafException(
                        ErrorKind.NAME, "Stream \"" + name() + "\" was dropped while the statement ran");
            }
            watermark = time.watermark();
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
