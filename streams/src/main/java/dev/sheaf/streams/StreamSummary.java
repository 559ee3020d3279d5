package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableRole.SavedStates;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One summary of a stream: the partial states of its windows, and the segments that it has yet to read. Together they
 * hold each row of the stream exactly once. Guarded by the stream's lock.
 *
 * <p>An aggregate cannot give rows back. So when rows go, the windows from there on are stale, and are computed again from the rows
 * that remain. Frozen windows are the exception: their rows are past the stream's retention, and nothing changes them any more.
 */
public final class StreamSummary {
    /** Failures that lie in the circumstances, and not in the rows, so that another try may succeed. */
    private static final Set<ErrorKind> PASSING =
            EnumSet.of(ErrorKind.RESOURCE, ErrorKind.CANCELLED, ErrorKind.TIMEOUT, ErrorKind.FILE);

    private static final long NONE_STALE = Long.MAX_VALUE;

    private final String id;
    private final SummaryQuery query;
    private final Duration width;
    private final @Nullable Duration retention;
    private final TumblingWindows windows;
    private final MemoryReservation account;
    private final BatchLog closed;
    /** States that were made before their windows began. Apart, they are not merged again by every update. */
    private final BatchLog early;

    private final List<Segment> unread = new ArrayList<>();
    private List<TimedBatch> open = List.of();
    private @Nullable TimedTable kept;
    private @Nullable SheafException failure;
    private long staleAfter = NONE_STALE;
    private volatile long frozenThrough = TumblingWindows.NEVER;

    /** The latest that {@link #expiredThrough} has been when states were dropped or rows passed over. */
    private long skippedThrough = TumblingWindows.NEVER;

    private long unchangedThrough = Long.MAX_VALUE;
    private long lateRows;
    private long discardedRows;

    /**
     * What a statement sees of a summary.
     *
     * @param rows fails if the summary has
     * @param lateRows that came after their window had closed
     * @param discardedRows those of them whose window was no longer retained
     */
    public record View(
            Supplier<Plan> rows,
            long lateRows,
            long discardedRows,
            @Nullable String error) {
        static View failed(SheafException cause) {
            return new View(
                    () -> {
                        throw cause;
                    },
                    0,
                    0,
                    cause.getMessage());
        }
    }

    StreamSummary(String id, SummaryQuery query, Duration width, @Nullable Duration retention, MemoryBudget budget) {
        this.id = id;
        this.query = query;
        this.width = width;
        this.retention = retention;
        this.windows = new TumblingWindows(query.stream().ticks(width));
        this.account = budget.reservation("Summary " + name());
        this.closed = new BatchLog(query.states(), account);
        this.early = new BatchLog(query.states(), account);
    }

    /** It tells the summary from any other, also of the same name. */
    public String id() {
        return id;
    }

    public String name() {
        return query.states().name();
    }

    SummaryQuery query() {
        return query;
    }

    Duration width() {
        return width;
    }

    TumblingWindows windows() {
        return windows;
    }

    /** The end of the last window that is no longer retained. */
    long expiredThrough(long watermark) {
        return retention == null || watermark == TumblingWindows.NEVER
                ? TumblingWindows.NEVER
                : windows.closedThrough(watermark - query.stream().ticks(retention));
    }

    /** Rows up to this time no longer count. */
    long discardsThrough(long watermark) {
        return Math.max(expiredThrough(watermark), frozenThrough);
    }

    long frozenThrough() {
        return frozenThrough;
    }

    long staleAfter() {
        return staleAfter;
    }

    long skippedThrough() {
        return skippedThrough;
    }

    /** Freezes the windows before the horizon, unless they are not yet right. */
    void freezeBefore(long horizon) {
        long through = windows.closedThrough(horizon);
        if (through > frozenThrough
                && through <= staleAfter
                && !hasFailed()
                && unreadThrough(through).isEmpty()) {
            frozenThrough = through;
        }
    }

    /** Rows up to this time may have expired, so no window that reaches back to it can be computed. */
    void lackRowsThrough(long time) {
        if (time > frozenThrough && !isBroken()) {
            frozenThrough = windows.endOf(time);
        }
    }

    void countLateRows(long late, long discarded) {
        lateRows += late;
        discardedRows += discarded;
    }

    /** For a new summary: awaits those of the segments that it would retain. */
    void startFrom(List<Segment> segments, long watermark) {
        skippedThrough = expiredThrough(watermark);
        segments.stream()
                .filter(segment -> segment.span().latest() > skippedThrough)
                .forEach(this::await);
    }

    /** For a new summary: takes the saved states that {@code scan} lends, or throws and holds nothing. */
    void load(Consumer<Consumer<Batch>> scan, SavedStates saved, long watermark) {
        var update = new Update(List.of(), watermark);
        try {
            scan.accept(update::keep);
        } catch (RuntimeException e) {
            update.abandon();
            throw e;
        }
        update.commit();
        frozenThrough = saved.frozenThrough();
        skippedThrough = saved.skippedThrough();
        staleAfter = saved.staleAfter();
    }

    /** The segment's rows have gone, or some of them have and it will be awaited again. */
    void lose(Segment segment) {
        if (unread.remove(segment)) {
            segment.addReaders(-1);
        } else if (segment.span().latest() > frozenThrough) {
            staleAfter =
                    Math.min(staleAfter, windows.closedThrough(segment.span().earliest()));
        }
    }

    /** Gives a broken summary another try, since the rows at fault may have gone, unless rows that it never read have expired. */
    void revive(long rowsExpiredThrough) {
        if (isBroken() && rowsExpiredThrough <= frozenThrough) {
            failure = null;
            staleAfter = TumblingWindows.NEVER;
        }
    }

    /** Also if the stream's time has gone back, so that windows which had expired are wanted again. */
    boolean isStale(long watermark) {
        return !isBroken() && (staleAfter != NONE_STALE || expiredThrough(watermark) < skippedThrough);
    }

    /** Computing an open window again can wait until it closes, however often files are merged meanwhile. */
    boolean mustRecompute(long watermark) {
        long closedThrough = windows.closedThrough(watermark);
        return isStale(watermark)
                && (hasFailed()
                        || staleAfter < closedThrough
                        || expiredThrough(watermark) < skippedThrough
                        || !unreadThrough(closedThrough).isEmpty());
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Drops the stale windows, and gives the update that computes them again. They stay stale until that is committed. */
    Update dropStale(List<Segment> all, long watermark) {
        if (expiredThrough(watermark) < skippedThrough) {
            skippedThrough = expiredThrough(watermark);
            staleAfter = Math.min(staleAfter, skippedThrough);
        }
        // The unread rows are read with the others, so their windows start afresh too.
        for (Segment segment : unread) {
            staleAfter =
                    Math.min(staleAfter, windows.closedThrough(segment.span().earliest()));
        }
        staleAfter = Math.max(staleAfter, frozenThrough);
        unchangedThrough = Math.min(unchangedThrough, staleAfter);
        forget(List.copyOf(unread));
        open.forEach(closed::add);
        open = List.of();
        kept = null;
        closed.dropAfter(staleAfter);
        early.dropAfter(staleAfter);
        long after = Math.max(staleAfter, expiredThrough(watermark));
        List<Segment> segments =
                all.stream().filter(segment -> segment.span().latest() > after).toList();
        segments.forEach(this::await);
        return new Update(segments, watermark);
    }

    /** The windows up to the time that this gives have not changed since it was last called. */
    long takeUnchangedThrough() {
        long through = unchangedThrough;
        unchangedThrough = Long.MAX_VALUE;
        return through;
    }

    /** The states, as they are now, of the retained windows that end after {@code time}. */
    Plan statesAfter(long time) {
        Layout states = query.states();
        return time == Long.MAX_VALUE
                ? states.planOf(Layout.scan(new TimedTable(states, List.of())))
                : states.planOf(states.after(Math.max(time, skippedThrough), Layout.scan(states())));
    }

    void await(Segment segment) {
        if (!isBroken() && !segment.span().isEmpty()) {
            unread.add(segment);
            segment.addReaders(1);
        }
    }

    /** The unread segments that have a row at or before {@code time}. */
    List<Segment> unreadThrough(long time) {
        return unread.stream()
                .filter(segment -> segment.span().earliest() <= time)
                .toList();
    }

    private void forget(Collection<Segment> segments) {
        segments.forEach(segment -> segment.addReaders(-1));
        unread.removeAll(new HashSet<>(segments));
    }

    boolean isBroken() {
        return failure != null && !PASSING.contains(failure.kind());
    }

    /** Frees the windows that are no longer retained. */
    void expire(long watermark) {
        if (retention != null) {
            skippedThrough = Math.max(skippedThrough, expiredThrough(watermark));
            closed.dropThrough(expiredThrough(watermark));
            early.dropThrough(expiredThrough(watermark));
            kept = null;
        }
    }

    /** One attempt to read some segments. Until it is committed, the summary is unchanged. */
    final class Update {
        private final List<Segment> segments;
        private final long watermark;
        private final List<TimedBatch> nowClosed = new ArrayList<>();
        private final List<TimedBatch> stillOpen = new ArrayList<>();
        private final List<TimedBatch> notBegun = new ArrayList<>();

        Update(List<Segment> segments, long watermark) {
            this.segments = segments;
            this.watermark = watermark;
        }

        List<Segment> segments() {
            return segments;
        }

        /** {@code rows} are those of the segments. {@code finest} is the narrowest window that reads them too. */
        StreamContext.Job job(PlanNode rows, TumblingWindows finest) {
            long expired =
                    Math.max(discardsThrough(watermark), staleAfter == NONE_STALE ? TumblingWindows.NEVER : staleAfter);
            // A condition that no row fails would only keep this summary from sharing its aggregate.
            boolean hasExpiredRows =
                    segments.stream().anyMatch(segment -> segment.span().earliest() <= expired);
            Plan plan = query.update(
                    rows,
                    hasExpiredRows ? expired : TumblingWindows.NEVER,
                    windows.width() % finest.width() == 0 ? finest : windows,
                    windows,
                    new TimedTable(query.states(), open));
            return new StreamContext.Job(plan, this::keep);
        }

        private void keep(Batch states) {
            Selection ended = TimeSpan.through(windows.closedThrough(watermark), states.column(0), states.rows());
            Selection begun = TimeSpan.through(windows.endOf(watermark), states.column(0), states.rows());
            keep(new Batch(states.columns(), ended), nowClosed);
            keep(new Batch(states.columns(), new Selection().setDifference(begun, ended)), stillOpen);
            keep(new Batch(states.columns(), new Selection().setDifference(states.rows(), begun)), notBegun);
        }

        private void keep(Batch states, List<TimedBatch> target) {
            if (states.count() > 0) {
                target.add(TimedBatch.copyOf(List.of(states), query.states(), account));
            }
        }

        void commit() {
            open.forEach(TimedBatch::release);
            open = stillOpen;
            nowClosed.forEach(closed::add);
            notBegun.forEach(early::add);
            for (Segment segment : segments) {
                long before = windows.closedThrough(segment.span().earliest());
                unchangedThrough = Math.min(unchangedThrough, Math.max(before, frozenThrough));
            }
            forget(segments);
            staleAfter = NONE_STALE;
            kept = null;
            failure = null;
        }

        void abandon() {
            Stream.of(nowClosed, stillOpen, notBegun).flatMap(List::stream).forEach(TimedBatch::release);
        }
    }

    /** After a failure that would only come again, the summary reads no more, and holds nothing unless it has frozen windows. */
    void fail(SheafException cause) {
        failure = cause;
        if (isBroken() && frozenThrough == TumblingWindows.NEVER) {
            release();
        } else if (isBroken()) {
            forget(List.copyOf(unread));
        }
    }

    /** Why it cannot show the windows that {@code watermark} has closed, or null if it can. */
    @Nullable
    SheafException failure(long watermark) {
        return isBroken()
                        || staleAfter != NONE_STALE
                        || !unreadThrough(windows.closedThrough(watermark)).isEmpty()
                ? failure
                : null;
    }

    View view(long watermark) {
        SheafException cause = failure(watermark);
        if (cause != null) {
            Supplier<Plan> failing = () -> {
                throw new SheafException(
                        cause.kind(), "Summary " + name() + " could not read its stream: " + cause.getMessage(), cause);
            };
            return new View(failing, lateRows, discardedRows, cause.getMessage());
        }
        Table states = states();
        long through = Math.max(windows.closedThrough(watermark), frozenThrough);
        return new View(() -> query.read(states, expiredThrough(watermark), through), lateRows, discardedRows, null);
    }

    private Table states() {
        if (kept == null) {
            kept = new TimedTable(
                    query.states(),
                    Stream.of(early.batches(), closed.batches(), open)
                            .flatMap(List::stream)
                            .toList());
        }
        return kept;
    }

    void release() {
        closed.takeAll().forEach(TimedBatch::release);
        early.takeAll().forEach(TimedBatch::release);
        open.forEach(TimedBatch::release);
        open = List.of();
        kept = null;
        forget(List.copyOf(unread));
    }
}
