package dev.sheaf.streams;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Batches that accumulate and expire. Joining small ones and trimming old ones only saves space, so where memory for
 * the copy is lacking, they stay as they are and nothing fails. For one thread at a time.
 */
final class BatchLog {
    /** Joining stops here, so that a column of large states never nears the 2 GB that one vector can hold. */
    private static final long MOST_JOINED_BYTES = 16 << 20;

    private Layout layout;
    private final MemoryReservation account;
    private final List<TimedBatch> batches = new ArrayList<>();

    BatchLog(Layout layout, MemoryReservation account) {
        this.layout = layout;
        this.account = account;
    }

    /** Takes {@code added} over, and joins it to the small batches before it as a binary counter carries. */
    void add(TimedBatch added) {
        batches.add(added);
        int from = batches.size() - 1;
        int rows = added.count();
        long bytes = added.memory().held();
        while (from > 0
                && batches.get(from - 1).count() <= Math.min(rows, Batch.CAPACITY - rows)
                && bytes + batches.get(from - 1).memory().held() <= MOST_JOINED_BYTES) {
            from--;
            rows += batches.get(from).count();
            bytes += batches.get(from).memory().held();
        }
        List<TimedBatch> tail = batches.subList(from, batches.size());
        TimedBatch joined = tail.size() == 1
                ? null
                : tryCopy(tail.stream().map(TimedBatch::batch).toList());
        if (joined != null) {
            tail.forEach(TimedBatch::release);
            tail.clear();
            batches.add(joined);
        }
    }

    /** Takes {@code added} over, and frees those of its rows whose time is at most {@code last}. */
    void addAfter(long last, TimedBatch added) {
        if (added.span().latest() <= last) {
            added.release();
        } else {
            add(added.span().earliest() <= last ? trimmed(added, last) : added);
        }
    }

    /** Frees the rows whose time is at most {@code last}, except in batches of which they span less than half. */
    void dropThrough(long last) {
        var kept = new ArrayList<TimedBatch>();
        for (TimedBatch old : batches) {
            TimeSpan span = old.span();
            if (span.latest() <= last) {
                old.release();
            } else {
                boolean isMostlyOld = span.earliest() / 2 + span.latest() / 2 <= last;
                kept.add(isMostlyOld ? trimmed(old, last) : old);
            }
        }
        batches.clear();
        batches.addAll(kept);
    }

    private TimedBatch trimmed(TimedBatch old, long last) {
        Batch batch = old.batch();
        Selection expired = TimeSpan.through(last, batch.column(layout.timeField()), batch.rows());
        TimedBatch rest =
                tryCopy(List.of(new Batch(batch.columns(), new Selection().setDifference(batch.rows(), expired))));
        if (rest == null) {
            return old;
        }
        old.release();
        return rest;
    }

    private @Nullable TimedBatch tryCopy(List<Batch> parts) {
        try {
            return TimedBatch.copyOf(parts, layout, account);
        } catch (SheafException _) {
            return null;
        }
    }

    /** Frees the rows that are later than {@code last}. If memory is lacking it throws, having freed only some of them. */
    void dropAfter(long last) {
        for (int i = batches.size() - 1; i >= 0; i--) {
            TimedBatch old = batches.get(i);
            if (old.span().earliest() > last) {
                batches.remove(i).release();
            } else if (old.span().latest() > last) {
                Batch rows = old.batch();
                Selection kept = TimeSpan.through(last, rows.column(layout.timeField()), rows.rows());
                batches.set(i, TimedBatch.copyOf(List.of(new Batch(rows.columns(), kept)), layout, account));
                old.release();
            }
        }
    }

    void widen(Layout next) {
        layout = next;
        batches.replaceAll(batch -> batch.widenedTo(next));
    }

    /** A view, which changes with the log. */
    List<TimedBatch> batches() {
        return Collections.unmodifiableList(batches);
    }

    /** Empties the log. The caller now owns the batches. */
    List<TimedBatch> takeAll() {
        List<TimedBatch> all = List.copyOf(batches);
        batches.clear();
        return all;
    }
}
