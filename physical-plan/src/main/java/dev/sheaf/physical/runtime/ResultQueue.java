package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.spill.BatchStore;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a query: its batches in order, on their way to the application. A full queue pauses its workers unless
 * another query is waiting for them; then it grows, and spills.
 */
final class ResultQueue implements Sink {
    private static final String OWNER = "The result";
    private static final int CAPACITY = 32;
    /** How many batches a worker may make ahead of its turn. */
    private static final int LEAD = 64;

    private final BatchStore store;
    private final List<Step> steps;

    @SuppressWarnings("JdkObsolete") // A queue whose entries can be replaced in place.
    private final List<BatchStore.Ticket> ready = new LinkedList<>();

    private @Nullable Failure failure;
    private boolean complete;
    private boolean discarded;
    private boolean isUnread = true;

    /** {@code othersMayBeToBlame} if none of its rows were read, and it might succeed without the rest of its wave. */
    record Failure(SheafException error, boolean isUnread, boolean othersMayBeToBlame) {
        boolean isUnreadAndOutOfMemory() {
            return isUnread && error.kind() == ErrorKind.RESOURCE;
        }
    }

    ResultQueue(Exec root, PipelineGraph graph, MemoryBudget budget, SpillSpace disk) {
        // Not the graph's, because the rows outlast its steps.
        store = new BatchStore(root.types(), budget.reservation(OWNER), disk.spiller(OWNER, graph.metrics(root)));
        steps = root.connect(graph).inSequence().onEnd(this::complete).into(new Metrics(), this);
    }

    List<Step> steps() {
        return steps;
    }

    @Override
    public BatchConsumer open(Worker worker) {
        var early = new ArrayList<BatchStore.Ticket>();
        Runnable handOver = () -> {
            if (!early.isEmpty()) {
                worker.awaitTurn();
                boolean full = add(early);
                early.clear();
                if (full) {
                    worker.awaitDemand();
                }
            }
        };
        worker.afterEachMorsel(handOver);
        return batch -> {
            early.add(store.put(batch));
            if (worker.hasTurn() || early.size() >= LEAD) {
                handOver.run();
            }
            return true;
        };
    }

    private synchronized boolean add(List<BatchStore.Ticket> tickets) {
        if (failure == null) {
            ready.addAll(tickets);
            notifyAll();
        }
        return needsNoRows();
    }

    /** Whether it is full or has all of its rows. */
    synchronized boolean needsNoRows() {
        return complete || ready.size() >= CAPACITY;
    }

    /** Moves the unread rows to disk. If that fails, they are all still there, in order. */
    synchronized void spillAll() {
        ready.replaceAll(store::spill);
    }

    private synchronized void complete() {
        complete = true;
        releaseIfDone();
        notifyAll();
    }

    /** Drops the unread rows. */
    synchronized void fail(SheafException error, boolean othersMayBeToBlame) {
        failure = new Failure(error, isUnread, isUnread && othersMayBeToBlame);
        ready.clear();
        releaseIfDone();
        notifyAll();
    }

    synchronized @Nullable Failure failure() {
        return failure;
    }

    /** Waits for the next batch. Returns null at the end, and after a failure. */
    synchronized @Nullable Batch take() throws InterruptedException {
        while (ready.isEmpty() && !complete && failure == null) {
            wait();
        }
        Batch batch = ready.isEmpty() ? null : store.take(ready.removeFirst());
        isUnread &= batch == null;
        releaseIfDone();
        return batch;
    }

    private void releaseIfDone() {
        if (complete && ready.isEmpty() && !discarded) {
            discarded = true;
            store.close();
        }
    }
}
