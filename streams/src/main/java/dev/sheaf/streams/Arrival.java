package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks and measures the rows of one insert or one file, before the stream takes them. For one thread. */
final class Arrival implements AutoCloseable {
    private final Layout layout;
    private final List<Integer> requiredFields;
    private final MemoryReservation memory;
    private final long farthest;
    private final List<Tally> tallies;
    private final long now;
    private final RowTimes rowTimes;
    private boolean isTaken;
    private TimeSpan span = TimeSpan.EMPTY;
    private long rows;
    private @Nullable Batch sample;

    /** The rows that are late for one summary, as the stream stood when they began to arrive. */
    private static final class Tally {
        private final StreamSummary summary;
        private final long closedThrough;
        private final long expiredThrough;
        private long late;
        private long discarded;

        Tally(StreamSummary summary, long watermark) {
            this.summary = summary;
            this.closedThrough = summary.windows().closedThrough(watermark);
            this.expiredThrough = Math.min(summary.discardsThrough(watermark), closedThrough);
        }
    }

    /** {@code requiredFields} cannot be NULL, and include the time. */
    Arrival(
            Layout layout,
            List<Integer> requiredFields,
            List<StreamSummary> summaries,
            StreamTime time,
            MemoryBudget budget) {
        this.layout = layout;
        this.requiredFields = requiredFields;
        this.memory = budget.reservation("Stream " + layout.name());
        this.farthest = layout.farthestTime();
        this.now = time.now();
        this.rowTimes = new RowTimes(memory.sibling());
        long watermark = time.watermark();
        this.tallies =
                summaries.stream().map(summary -> new Tally(summary, watermark)).toList();
    }

    void add(Batch batch) {
        requiredFields.forEach(field -> requirePresent(batch, field));
        Vector times = batch.column(layout.timeField());
        TimeSpan added = TimeSpan.of(times, batch.rows());
        if (added.latest() > farthest || added.earliest() < -farthest) {
            throw new SheafException(
                    ErrorKind.DATA,
                    "The time " + layout.time(added.latest() > farthest ? added.latest() : added.earliest())
                            + " is too near the end of its type's range for stream " + layout.name());
        }
        for (Tally tally : tallies) {
            if (added.earliest() <= tally.closedThrough) {
                tally.late += TimeSpan.through(tally.closedThrough, times, batch.rows())
                        .count();
                tally.discarded += TimeSpan.through(tally.expiredThrough, times, batch.rows())
                        .count();
            }
        }
        if (sample == null) {
            sample = RowBuffer.copyOf(batch, layout.types(), memory);
        }
        rowTimes.add(times, batch.rows(), added, now);
        span = span.union(added);
        rows += batch.count();
    }

    private void requirePresent(Batch batch, int field) {
        Vector column = batch.column(field);
        if (column.base().mayHaveNulls()
                && new Selection().withoutNulls(batch.rows(), column).count() < batch.count()) {
            throw new SheafException(
                    SqlState.NOT_NULL_VIOLATION,
                    "NULL violates the NOT NULL constraint of " + layout.name() + "."
                            + layout.names().get(field)
                            + (field == layout.timeField() ? ": every row of a stream needs a time" : ""));
        }
    }

    /** Call it once, when the stream has taken the rows. Reports the late ones, and hands their times over. */
    RowTimes take() {
        reportLateRows();
        isTaken = true;
        rowTimes.sort();
        return rowTimes;
    }

    void reportLateRows() {
        tallies.forEach(tally -> tally.summary.countLateRows(tally.late, tally.discarded));
    }

    Layout layout() {
        return layout;
    }

    TimeSpan span() {
        return span;
    }

    long rows() {
        return rows;
    }

    /** The first batch. There must be rows. */
    Batch sample() {
        return Objects.requireNonNull(sample);
    }

    @Override
    public void close() {
        if (!isTaken) {
            rowTimes.release();
        }
        memory.close();
    }
}
