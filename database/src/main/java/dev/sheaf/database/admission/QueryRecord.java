package dev.sheaf.database.admission;

import dev.sheaf.database.admission.QueryTotals.Figure;
import dev.sheaf.database.catalog.SystemTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.ScanTotal;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What is known of one query, from its arrival on. Once it has ended, it holds nothing but its figures. Thread-safe. */
public final class QueryRecord {
    static final String COLUMNS = """
            id BIGINT, session BIGINT, arrived TIMESTAMPTZ, query, status, wait_ms DOUBLE, time_ms DOUBLE, rows BIGINT,
            batch BIGINT, batch_size INTEGER, attached BOOLEAN, bytes_read BIGINT, shared_bytes_read BIGINT,
            requests BIGINT, shared_requests BIGINT, cache_hits BIGINT, rows_skipped BIGINT, error""";

    private static final double NANOS_PER_MILLI = 1e6;

    private final long id;
    private final long session;
    private final Instant arrived;
    private final @Nullable String text;
    private final QueryTotals totals;
    private final long arrivedAt = System.nanoTime();
    private Status status = Status.QUEUED;
    private @Nullable Start start;
    private @Nullable Execution execution;
    private long endedAt;
    private long rows;
    private long ownBytes;
    private long sharedBytes;
    private long savedBytes;
    private long ownRequests;
    private long sharedRequests;
    private long cacheHits;
    private long rowsSkipped;
    private @Nullable String error;

    private enum Status {
        QUEUED,
        RUNNING,
        FINISHED,
        CANCELLED,
        FAILED
    }

    private record Start(long at, long batch, int batchSize, int root, boolean isAttached) {}

    QueryRecord(long id, long session, Instant arrived, @Nullable String text, QueryTotals totals) {
        this.totals = totals;
        this.id = id;
        this.session = session;
        this.arrived = arrived;
        this.text = text;
    }

    long session() {
        return session;
    }

    synchronized void start(Submission.Run batch, int root, boolean isAttached) {
        status = Status.RUNNING;
        execution = batch.execution();
        start = new Start(System.nanoTime(), batch.number(), batch.size(), root, isAttached);
    }

    synchronized void addRows(int count) {
        rows += count;
    }

    synchronized boolean hasRows() {
        return rows > 0;
    }

    synchronized void finish() {
        end(Status.FINISHED);
    }

    /** Does nothing if it has ended. */
    public synchronized void fail(SheafException cause) {
        if (cause.kind() == ErrorKind.CANCELLED) {
            end(Status.CANCELLED);
        } else if (!hasEnded()) {
            error = QueryLog.shorten(String.valueOf(cause.getMessage()));
            end(Status.FAILED);
        }
    }

    private boolean hasEnded() {
        return status != Status.QUEUED && status != Status.RUNNING;
    }

    private void end(Status outcome) {
        if (!hasEnded()) {
            measure();
            status = outcome;
            execution = null;
            addToTotals();
        }
    }

    private void addToTotals() {
        totals.add(Figure.QUERIES, 1);
        totals.add(Figure.FAILED, status == Status.FAILED ? 1 : 0);
        totals.add(Figure.CANCELLED, status == Status.CANCELLED ? 1 : 0);
        totals.add(Figure.BATCHED, start != null && start.batchSize > 1 ? 1 : 0);
        totals.add(Figure.ATTACHED, start != null && start.isAttached ? 1 : 0);
        totals.add(Figure.BYTES_READ, ownBytes + sharedBytes - savedBytes);
        totals.add(Figure.BYTES_SAVED, savedBytes);
        totals.add(Figure.CACHE_HITS, cacheHits);
    }

    /** Its time ends with its last row, however slow the client is to read that. */
    private void measure() {
        endedAt = System.nanoTime();
        if (execution != null && start != null) {
            endedAt = Math.max(execution.finishedAt(start.root).orElse(endedAt), start.at);
            ScanTotal bytes = execution.scanTotal(start.root, "bytes_read");
            ownBytes = start.isAttached ? 0 : bytes.own();
            sharedBytes = whole(bytes) - ownBytes;
            savedBytes = start.isAttached ? whole(bytes) : bytes.repeated();
            ScanTotal requests = execution.scanTotal(start.root, "requests");
            ownRequests = start.isAttached ? 0 : requests.own();
            sharedRequests = whole(requests) - ownRequests;
            cacheHits = whole(execution.scanTotal(start.root, "cache_hits"));
            rowsSkipped = whole(execution.scanTotal(start.root, "rows_skipped"));
        }
    }

    private static long whole(ScanTotal count) {
        return count.own() + count.shared();
    }

    /** From 0 to 1. */
    public synchronized double progress() {
        if (execution == null) {
            return hasEnded() ? 1 : 0;
        }
        return execution.progress();
    }

    synchronized void addTo(SystemTable log) {
        if (!hasEnded()) {
            measure();
        }
        long startedAt = start == null ? endedAt : start.at;
        log.add(
                id,
                session,
                arrived,
                text,
                status.name().toLowerCase(Locale.ROOT),
                (double) (startedAt - arrivedAt) / NANOS_PER_MILLI,
                (double) (endedAt - startedAt) / NANOS_PER_MILLI,
                rows,
                start == null ? null : start.batch,
                start == null ? null : start.batchSize,
                start != null && start.isAttached,
                ownBytes,
                sharedBytes,
                ownRequests,
                sharedRequests,
                cacheHits,
                rowsSkipped,
                error);
    }
}
