package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a stream has at one moment: its rows, its time and its summaries, and the work that keeps them in agreement. For the
 * holder of the stream's lock, except where a method says otherwise.
 */
final class StreamState {
    private final List<Integer> requiredFields;
    private final StreamContext context;
    private final @Nullable StreamStore store;
    private final RawRows raw;
    private final StreamTime time;
    private final Retention retention;
    private final StoredSummaries stored;
    private final List<StreamSummary> summaries = new CopyOnWriteArrayList<>();

    /** Of each file, so that the time can be found again when some are gone. */
    private final Map<Segment, RowTimes> timesOfFiles = new HashMap<>();

    private volatile Layout layout;
    private Traffic traffic;

    /** The stream's time as the holder of the lock sees it, which the clock does not move in the midst of its work. */
    private long watermark = TumblingWindows.NEVER;

    private @Nullable StandingPlan plan;

    StreamState(Statement.CreateStream create, StreamContext context, @Nullable StreamStore store) {
        Layout columns = Layout.ofStream(
                create.name(),
                create.columns().stream().map(ColumnDefinition::field).toList());
        this.layout = columns;
        this.requiredFields = IntStream.range(0, columns.fields().size())
                .filter(field -> field == columns.timeField()
                        || create.columns().get(field).notNull())
                .boxed()
                .toList();
        this.context = context;
        this.store = store;
        this.time = new StreamTime(columns, context.clock());
        this.traffic = new Traffic(columns);
        this.retention = new Retention(columns, create.retention());
        String location = create.location();
        this.raw = location != null
                ? new FolderRows(columns, requiredFields, location, context)
                : store != null ? new TableRows(columns) : new MemoryRows(columns, context.budget());
        this.stored = new StoredSummaries(raw, context, retention);
    }

    /** It needs no lock. */
    Layout layout() {
        return layout;
    }

    RawRows raw() {
        return raw;
    }

    Retention retention() {
        return retention;
    }

    StoredSummaries stored() {
        return stored;
    }

    /** It needs no lock. */
    List<StreamSummary> summaries() {
        return summaries;
    }

    void readClock() {
        watermark = time.watermark();
        retention.advance(watermark);
    }

    /** It needs no lock. */
    Arrival newArrival() {
        return new Arrival(layout, requiredFields, summaries, time, context.budget());
    }

    /** For the rows of a committed insert, or of a new file. */
    void admit(Segment segment, Arrival arrival) {
        long before = watermark;
        admit(segment, arrival.take());
        measure(arrival, before);
    }

    private void admit(Segment segment, RowTimes times) {
        if (raw instanceof FileRows) {
            timesOfFiles.put(segment, times);
        }
        time.add(times);
        watermark = time.watermark();
        summaries.forEach(summary -> summary.await(segment));
    }

    private void measure(Arrival arrival, long watermarkBefore) {
        if (traffic.record(arrival, watermarkBefore, watermark)) {
            plan = null;
        }
    }

    /** For rows that were committed to the stream's table, where they are found like any others. */
    void followInsert(Arrival arrival) {
        long before = watermark;
        arrival.reportLateRows();
        follow();
        measure(arrival, before);
    }

    /** Takes in what has been done to the stream from outside: to its files, and in a database folder to its definitions. */
    void follow() {
        StreamStore.Version version = store == null ? null : store.latest();
        if (version != null) {
            widen(version.rows().fields());
            retention.setLength(version.role().retention());
            retention.raiseHorizon(version.role().expiredThrough());
            if (raw instanceof TableRows table) {
                table.moveTo(version);
            }
        }
        if (raw instanceof FileRows files) {
            follow(files.refresh());
        }
        if (version != null) {
            List<StreamSummary> defined = stored.follow(version.summaries(), watermark);
            if (!defined.equals(summaries)) {
                summaries.clear();
                summaries.addAll(defined);
                plan = null;
            }
        }
        retention.advance(watermark);
        summaries.forEach(summary -> summary.lackRowsThrough(raw.expiredThrough()));
    }

    /** A bad file is refused whole, and does not hold up the others. */
    private void follow(FileRows.Changes changes) {
        if (timesOfFiles.keySet().removeAll(changes.gone())) {
            lose(changes.gone(), timesOfFiles.values());
        }
        // A file that comes as others go most likely holds their rows, which are neither late nor traffic.
        boolean areNewRows = raw instanceof FolderRows && changes.gone().isEmpty();
        var failures = new ArrayList<SheafException>();
        for (FileRows.NewFile file : changes.added()) {
            try {
                take(file, areNewRows);
            } catch (SheafException e) {
                if (e.kind() == ErrorKind.CANCELLED) {
                    throw e;
                }
                failures.add(new SheafException(
                        e.kind(),
                        "Stream " + layout.name() + " cannot take the file '" + file.name() + "': " + e.getMessage(),
                        e));
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private void lose(Collection<Segment> gone, Collection<RowTimes> remaining) {
        time.reset(remaining);
        watermark = time.watermark();
        summaries.forEach(summary -> gone.forEach(summary::lose));
        // A merge of files mends nothing, and would have a broken summary read the whole stream again each time.
        boolean isMerge = raw instanceof TableRows table && !table.mayHaveLostRows();
        if (!isMerge && summaries.stream().anyMatch(StreamSummary::isBroken)) {
            summaries.forEach(summary -> summary.revive(raw.expiredThrough()));
            plan = null;
        }
    }

    /** The file is read through, unless its span is all that there is to learn. */
    private void take(FileRows.NewFile file, boolean hasNewRows) {
        Checkpoint.tick();
        Optional<TimeSpan> known = hasNewRows && !summaries.isEmpty()
                ? Optional.empty()
                : file.knownSpan()
                        .filter(span -> span.latest() <= Math.min(time.now(), layout.farthestTime())
                                && span.earliest() >= -layout.farthestTime());
        if (known.isPresent()) {
            var segment = new Segment(known.get());
            file.addAs(segment);
            admit(segment, RowTimes.reaching(known.get().latest()));
            return;
        }
        try (var arrival =
                new Arrival(layout, requiredFields, hasNewRows ? summaries : List.of(), time, context.budget())) {
            context.run(layout.planOf(layout.read(List.of(file.rows()))), arrival::add);
            var segment = new Segment(arrival.span());
            file.addAs(segment);
            if (arrival.rows() > 0 && hasNewRows) {
                admit(segment, arrival);
            } else if (arrival.rows() > 0) {
                admit(segment, arrival.take());
            }
        }
    }

    /** {@code fields} start with the stream's. */
    void widen(List<Field> fields) {
        var next = new Layout(layout.name(), fields, layout.timeField());
        if (next.equals(layout)) {
            return;
        }
        if (!next.extendsOrIs(layout)) {
            throw new SheafException(
                    ErrorKind.INVALID, "Another program has changed the columns of stream " + layout.name());
        }
        layout = next;
        raw.widen(next);
        traffic = new Traffic(next);
        plan = null;
    }

    /** Throws if rows are missing that a DELETE would have to look at. */
    void requireAllRows() {
        if (!raw.dropped().isEmpty()) {
            throw TimedTable.droppedRows("DELETE", layout, raw.dropped());
        }
    }

    /** Takes rows out of segments that are still awaited. */
    void delete(Map<Segment, BitSet> positions) {
        requireAllRows();
        if (raw instanceof FolderRows folder) {
            folder.delete(positions);
        } else if (raw instanceof MemoryRows memory) {
            var times = new RowTimes(context.budget().reservation("Stream " + layout.name()));
            long now = Math.max(time.now(), watermark);
            try {
                memory.delete(
                        positions,
                        rest -> times.add(
                                rest.batch().column(layout.timeField()),
                                rest.batch().rows(),
                                rest.span(),
                                now));
            } catch (RuntimeException e) {
                times.release();
                throw e;
            }
            times.sort();
            lose(positions.keySet(), List.of(times));
            summaries.forEach(summary -> positions.keySet().forEach(summary::await));
        }
    }

    StandingPlan plan() {
        if (plan == null || !plan.policy().equals(context.policy())) {
            List<StreamSummary> working =
                    summaries.stream().filter(summary -> !summary.isBroken()).toList();
            // Under a guard of its own, since the statement's would answer a deep plan by repeating a committed insert.
            plan = Failures.guard(() -> new StandingPlan(layout, working, traffic, raw, context));
        }
        return plan;
    }

    void executeDue() {
        execute(run -> run.isDue(watermark));
    }

    void catchUp() {
        follow();
        execute(run -> run.isDue(watermark) || run.isBehind(watermark));
    }

    private void execute(Predicate<Run> isWanted) {
        List<Run> runs = plan().runs();
        List<Run> wanted = runs.stream().filter(isWanted).toList();
        wanted.forEach(run -> run.execute(watermark));
        if (!wanted.isEmpty() || runs.isEmpty()) {
            // Without a summary nothing has read the rows yet, and a stale one must read them again.
            boolean keepsRows = runs.isEmpty()
                    || context.policy().retainRawData()
                    || summaries.stream().anyMatch(summary -> summary.isStale(watermark));
            raw.settle(keepsRows ? TumblingWindows.NEVER : watermark);
        }
        if (wanted.stream().flatMap(run -> run.members().stream()).anyMatch(StreamSummary::isBroken)) {
            plan = null;
        }
        expire();
    }

    /** A table's files are removed through the catalog instead. */
    private void expire() {
        retention.advance(watermark);
        summaries.forEach(summary -> summary.freezeBefore(retention.horizon()));
        if (raw instanceof MemoryRows memory && retention.takeStep()) {
            memory.expire(summaries.stream()
                    .filter(summary -> !summary.isBroken())
                    .mapToLong(StreamSummary::frozenThrough)
                    .reduce(retention.horizon(), Math::min));
        }
    }

    LiveStream.Snapshot snapshot() {
        var views = new HashMap<String, StreamSummary.View>();
        summaries.forEach(summary -> views.put(summary.id(), summary.view(watermark)));
        stored.failures().forEach((id, cause) -> views.put(id, StreamSummary.View.failed(cause)));
        // A statement that reads only summaries should not pay for opening every file, so that waits until it is asked.
        Supplier<List<Table>> tables = raw.snapshot();
        Layout columns = layout;
        long horizon = retention.horizon();
        return new LiveStream.Snapshot(() -> columns.planOf(columns.after(horizon, columns.read(tables.get()))), views);
    }

    /** A new summary of the rows so far, which the stream does not yet keep up. The caller releases it. */
    StreamSummary build(Statement.CreateSummary create, Plan query) {
        var summary = new StreamSummary(
                UUID.randomUUID().toString(),
                new SummaryQuery(create.name(), query),
                create.width(),
                create.retention(),
                context.budget());
        follow();
        if (!layout.extendsOrIs(summary.query().stream())) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Stream \"" + layout.name() + "\" was replaced while the summary was being created");
        }
        TimeSpan dropped = raw.dropped();
        if (!dropped.isEmpty() && dropped.latest() > summary.expiredThrough(watermark)) {
            throw TimedTable.droppedRows("Summary " + create.name(), layout, dropped);
        }
        summary.lackRowsThrough(raw.expiredThrough());
        summary.startFrom(raw.segments(), watermark);
        new Run(summary.windows(), List.of(summary), raw, context).execute(watermark);
        SheafException failure = summary.failure(watermark);
        if (failure != null) {
            summary.release();
            throw failure;
        }
        return summary;
    }

    void add(StreamSummary summary) {
        summaries.add(summary);
        plan = null;
    }

    void drop(StreamSummary summary) {
        summaries.remove(summary);
        summary.release();
        plan = null;
    }

    void release() {
        summaries.forEach(StreamSummary::release);
        raw.release();
        time.reset(List.of());
    }
}
