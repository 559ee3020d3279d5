package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows for one client, each exactly once, over as many {@linkplain Attempt attempts} as it takes.
 *
 * <p>A failure is final only if the query had it by itself. Otherwise it runs again, which is right in two cases: no row
 * has been delivered, or its {@link ResultOrder} is repeatable and the delivered rows are skipped. Any other query delivers
 * nothing until its shared work has ended, and leaves its wave if too many rows gather meanwhile.
 */
final class QueryStream implements ResultStream {
    private final int root;
    private final List<DataType> types;
    private final boolean isRepeatable;
    private final Reruns reruns;
    private final Consumer<QueryStream> onClose;
    private final AtomicBoolean isClosed = new AtomicBoolean();
    private volatile Attempt attempt;
    private volatile @Nullable SheafException cancellation;

    // Only the client's thread uses these.
    private Attempt reading;
    private long rowsDelivered;
    private long rowsToSkip;
    private boolean hadAllMemory;

    QueryStream(
            int root,
            List<DataType> types,
            boolean isRepeatable,
            Attempt attempt,
            Reruns reruns,
            Consumer<QueryStream> onClose) {
        this.root = root;
        this.types = types;
        this.isRepeatable = isRepeatable;
        this.attempt = attempt;
        this.reading = attempt;
        this.reruns = reruns;
        this.onClose = onClose;
    }

    int root() {
        return root;
    }

    Attempt attempt() {
        return attempt;
    }

    @Override
    public @Nullable Batch next() {
        return Failures.guard(this::nextBatch);
    }

    private @Nullable Batch nextBatch() {
        while (true) {
            Attempt current = attempt;
            if (!current.equals(reading)) {
                reading = current;
                rowsToSkip = rowsDelivered;
            }
            if (!await(current)) {
                if (!unlessStopped(() -> reruns.runAlone(this, current))) {
                    current.result().release();
                }
                continue;
            }
            Batch batch = current.take();
            if (batch == null) {
                SheafException failure = current.reader().failure();
                if (failure == null) {
                    return null;
                }
                recover(current, failure);
            } else if (rowsToSkip >= batch.count()) {
                rowsToSkip -= batch.count();
            } else {
                return deliver(batch);
            }
        }
    }

    private boolean await(Attempt current) {
        try {
            return current.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted();
        }
    }

    private Batch deliver(Batch batch) {
        Batch rest = batch;
        if (rowsToSkip > 0) {
            Selection rows = new Selection().setSlice(batch.rows(), (int) rowsToSkip, batch.count() - (int) rowsToSkip);
            rest = RowBuffer.copyOf(new Batch(batch.columns(), rows), types, MemoryReservation.unbudgeted());
            rowsToSkip = 0;
        }
        if (rowsDelivered == 0 && !isRepeatable) {
            reruns.noteDelivery();
        }
        rowsDelivered += rest.count();
        return rest;
    }

    /** Returns when the query has a new attempt, and otherwise throws. */
    private void recover(Attempt failed, SheafException failure) {
        checkLive();
        boolean goesOn = !failed.equals(attempt)
                || ((rowsDelivered == 0 || isRepeatable) && unlessStopped(() -> runAgain(failed)));
        if (!goesOn) {
            throw failure;
        }
    }

    private boolean runAgain(Attempt failed) {
        if (failed.ranOutOfMemory()) {
            if (hadAllMemory || !reruns.isBatch()) {
                return reruns.awaitSecondChance(failed.wave()) && reruns.runAlone(this, failed);
            }
            boolean goesOn = reruns.runInLaterWave(this, failed);
            hadAllMemory = failed.wave().size() == 1;
            return goesOn;
        }
        // Even an error in its own operators may be on a row that it would not have reached alone, as under a LIMIT.
        return (failed.reader().wasEvicted() || failed.wave().sharesWork(failed.number()))
                && reruns.runAlone(this, failed);
    }

    @Override
    public boolean isFinished() {
        Attempt current = attempt;
        return current.result().finishedAt().isPresent() && current.reader().failure() == null;
    }

    /** Whether it is still making rows, and a failure would be final. */
    boolean cannotStartAgain() {
        Attempt current = attempt;
        return !isRepeatable
                && !current.reader().isUnread()
                && current.result().finishedAt().isEmpty();
    }

    /** Whether another's thread may give it a new attempt, in a wave of those that ran out of memory in {@code wave}. */
    boolean awaitsWaveAfter(Wave wave) {
        Attempt current = attempt;
        return cancellation == null
                && current.wave().equals(wave)
                && current.ranOutOfMemory()
                && current.reader().isUnread();
    }

    /** Stops the attempt in hand, and goes on with {@code next}. If it has left {@code from} already, it stops that. */
    void move(Wave from, Attempt next, SheafException reason) {
        Attempt dropped = next;
        synchronized (this) {
            if (cancellation == null && attempt.wave().equals(from)) {
                dropped = attempt;
                attempt = next;
            }
        }
        dropped.stop(reason);
    }

    /** The client's own checkpoints stay in force, because they hold its deadline. */
    private boolean unlessStopped(Supplier<Boolean> work) {
        return Failures.guard(Checkpoint.including(this::checkLive), work);
    }

    private void checkLive() {
        SheafException reason = cancellation;
        if (reason != null) {
            throw reason;
        }
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
    }

    private SheafException interrupted() {
        SheafException reason = Failures.cancelled("The query was cancelled: its reader was interrupted");
        cancel(reason);
        return reason;
    }

    @Override
    public void cancel(SheafException reason) {
        SheafException first;
        synchronized (this) {
            first = cancellation == null ? reason : cancellation;
            cancellation = first;
        }
        attempt.stop(first);
    }

    @Override
    public void close() {
        SheafException reason = cancellation;
        cancel(reason != null ? reason : Failures.cancelled("The result is closed"));
        if (!isClosed.getAndSet(true)) {
            onClose.accept(this);
        }
    }
}
