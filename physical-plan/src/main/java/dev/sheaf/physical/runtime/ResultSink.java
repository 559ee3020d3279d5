package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.spill.BatchStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * One worker's end of a {@link ResultQueue}. It adds its batches in the order of the morsels, and pauses when the queue
 * is full, unless another query is waiting for the worker.
 *
 * <p>A worker can leave a step only between two morsels. So if the application has stopped reading, the worker finishes
 * its morsel, to disk if that is long, and the paused query then holds no thread. It stays parked only if the morsel's
 * rows exceed {@link ResultQueue#OVERRUN} batches, or the disk will not take them.
 */
final class ResultSink implements BatchConsumer {
    /** How many batches a worker may make ahead of its turn. */
    private static final int LEAD = 64;

    /** The backlog from which the rows of an application that has stopped reading go to disk. */
    private static final int MOST_KEPT_IN_MEMORY = ResultQueue.CAPACITY + 2 * LEAD;

    /** An application that has taken no batch for so long has stopped reading. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final ResultQueue queue;
    private final BatchStore store;
    private final Worker worker;
    private final List<BatchStore.Ticket> early = new ArrayList<>();
    private long earlyRows;

    /** The batches that it has added since the application stopped reading. */
    private int overrun;

    ResultSink(ResultQueue queue, BatchStore store, Worker worker) {
        this.queue = queue;
        this.store = store;
        this.worker = worker;
        worker.afterEachMorsel(this::handOver);
    }

    @Override
    public boolean push(Batch batch) {
        early.add(put(batch));
        earlyRows += batch.count();
        if (worker.hasTurn() || early.size() >= LEAD) {
            handOver();
        }
        return true;
    }

    /** Rows that find no room are no error as long as reading would make some. */
    private BatchStore.Ticket put(Batch batch) {
        try {
            return store.put(batch);
        } catch (SheafException e) {
            queue.releaseIfHeldInVain();
            if (queue.makeRoom(e)) {
                park();
            }
            // Even if this worker could make none, another may just have.
            return store.put(batch);
        }
    }

    private void handOver() {
        if (early.isEmpty()) {
            return;
        }
        worker.awaitTurn();
        boolean hasRoom =
                queue.backlog() < MOST_KEPT_IN_MEMORY || patienceLeft() > 0 || worker.awaitDemand(0) || trySpill();
        int batches = early.size();
        boolean isFull = queue.add(early, earlyRows);
        early.clear();
        earlyRows = 0;
        if (isFull && patienceLeft() <= 0) {
            queue.evictIfOverloaded();
        }
        if (!isFull || awaitDemandPatiently()) {
            overrun = 0;
        } else if (hasRoom && overrun < ResultQueue.OVERRUN) {
            overrun += batches;
            worker.leaveAfterMorsel();
        } else {
            park();
        }
    }

    /** Returns false if the application has stopped reading. */
    private boolean awaitDemandPatiently() {
        while (!worker.awaitDemand(patienceLeft())) {
            if (patienceLeft() <= 0) {
                return false;
            }
        }
        return true;
    }

    private long patienceLeft() {
        return PATIENCE_NANOS - queue.nanosUnread();
    }

    private void park() {
        var _ = worker.awaitDemand(Monitors.FOREVER);
        overrun = 0;
    }

    private boolean trySpill() {
        try {
            early.replaceAll(store::spill);
            return true;
        } catch (SheafException _) {
            return false;
        }
    }
}
