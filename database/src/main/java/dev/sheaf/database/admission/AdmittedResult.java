package dev.sheaf.database.admission;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.ResultStream;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The result of a query that may not have started yet. It keeps the query's record up to date. */
final class AdmittedResult implements ResultStream {
    private static final long CHECKPOINT_MILLIS = 20;

    private final QueryRecord record;
    private final CountDownLatch settled = new CountDownLatch(1);
    private volatile @Nullable ResultStream stream;
    private volatile @Nullable SheafException stop;

    AdmittedResult(QueryRecord record) {
        this.record = record;
    }

    boolean isWaiting() {
        return settled.getCount() > 0;
    }

    /** Takes over {@code rows}. */
    void start(ResultStream rows, Submission.Run batch, int root, boolean isAttached) {
        synchronized (this) {
            if (stop == null) {
                record.start(batch, root, isAttached);
                stream = rows;
                settled.countDown();
                return;
            }
        }
        rows.close();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = await().next();
        if (batch == null) {
            record.finish();
        } else {
            record.addRows(batch.count());
        }
        return batch;
    }

    private ResultStream await() {
        try {
            while (isWaiting() && !settled.await(CHECKPOINT_MILLIS, TimeUnit.MILLISECONDS)) {
                Checkpoint.pass();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            cancel(Failures.cancelled("The query was cancelled: its reader was interrupted"));
        }
        ResultStream rows = stream;
        if (rows == null) {
            throw Objects.requireNonNull(stop);
        }
        return rows;
    }

    @Override
    public boolean isFinished() {
        ResultStream rows = stream;
        return rows != null && rows.isFinished();
    }

    @Override
    public void cancel(SheafException reason) {
        ResultStream rows = stop(reason);
        if (rows != null) {
            rows.cancel(reason);
        }
    }

    @Override
    public void close() {
        // A client need not ask for a row after the last that it wants.
        if (record.hasRows() || isFinished()) {
            record.finish();
        }
        ResultStream rows = stop(Objects.requireNonNullElseGet(stop, () -> Failures.cancelled("The result is closed")));
        if (rows != null) {
            rows.close();
        }
    }

    private synchronized @Nullable ResultStream stop(SheafException reason) {
        if (stop == null) {
            stop = reason;
            settled.countDown();
            record.fail(reason);
        }
        return stream;
    }
}
