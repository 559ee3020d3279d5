package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One summary of a stream: the partial states of its windows, and the segments that it has yet to read. Together they
 * hold each row of the stream exactly once. Guarded by the stream's lock.
 */
public final class StreamSummary {
    /** Failures that lie in the circumstances, and not in the rows, so that another try may succeed. */
    private static final Set<ErrorKind> PASSING =
            EnumSet.of(ErrorKind.RESOURCE, ErrorKind.CANCELLED, ErrorKind.TIMEOUT, ErrorKind.FILE);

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
            @Nullable String error) {}

    StreamSummary(SummaryQuery query, Duration width, @Nullable Duration retention, MemoryBudget budget) {
        this.query = query;
        this.width = width;
        this.retention = retention;
        this.windows = new TumblingWindows(query.stream().ticks(width));
        this.account = budget.reservation("Summary " + name());
        this.closed = new BatchLog(query.states(), account);
        this.early = new BatchLog(query.states(), account);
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

    void countLateRows(long late, long discarded) {
        lateRows += late;
        discardedRows += discarded;
    }

    /** Forgets all that it has read, and any failure, and awaits those of the segments that it would retain. */
    void startFrom(List<Segment> segments, long watermark) {
        release();
        failure = null;
        long expired = expiredThrough(watermark);
        segments.stream().filter(segment -> segment.span().latest() > expired).forEach(this::await);
    }

    void await(Segment segment) {
        if (!isBroken()) {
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

        /** {@code rows} are those of the segments. {@code finest} is the narrowest window that reads them too. */
        StreamContext.Job job(PlanNode rows, TumblingWindows finest) {
            long expired = expiredThrough(watermark);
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
            forget(segments);
            kept = null;
            failure = null;
        }

        void abandon() {
            Stream.of(nowClosed, stillOpen, notBegun).flatMap(List::stream).forEach(TimedBatch::release);
        }
    }

    /** After a failure that would only come again, the summary holds nothing and reads no more. */
    void fail(SheafException cause) {
        failure = cause;
        if (isBroken()) {
            release();
        }
    }

    /** Why it cannot show the windows that {@code watermark} has closed, or null if it can. */
    @Nullable
    SheafException failure(long watermark) {
        return isBroken() || !unreadThrough(windows.closedThrough(watermark)).isEmpty() ? failure : null;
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
        if (kept == null) {
            kept = new TimedTable(
                    query.states(),
                    Stream.of(early.batches(), closed.batches(), open)
                            .flatMap(List::stream)
                            .toList());
        }
        Table states = kept;
        return new View(
                () -> query.read(states, expiredThrough(watermark), windows.closedThrough(watermark)),
                lateRows,
                discardedRows,
                null);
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
