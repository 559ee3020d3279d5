package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.spill.BatchStore;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A query's batches in order, on their way to its readers. It is full when even its fastest reader is {@link #CAPACITY}
 * batches behind. It can grow past that, and then spills. Thread-safe.
 *
 * <p>A queue that is {@linkplain #share held} gives out no rows, so that its query can still start again elsewhere.
 */
final class ResultQueue {
    static final int CAPACITY = 32;

    /** How many batches a query may make that nobody has asked for, to free its threads or its memory. */
    static final int OVERRUN = 512;

    /** How many rows a waiting reader lets a held queue gather. */
    static final long MOST_ROWS_HELD = 1 << 20;

    /** How many rows are buffered for an application that has stopped reading, while other queries keep the work going. */
    static final long MOST_ROWS_UNREAD = 1 << 23;

    private static final String OWNER = "The result";

    private final BatchStore store;
    private final List<Step> steps;
    private final List<Reader> readers = new ArrayList<>();
    private final Reader firstReader;

    /** The latest entry that every reader has taken. Those after it have their tickets. */
    private Entry oldest = new Entry(0, 0, null);

    private Entry newest = oldest;
    private long rowsAdded;
    private long capacity = CAPACITY;
    private long unreadSince = System.nanoTime();
    private long finishedAt;
    private boolean isFinished;
    private boolean resumes;
    private boolean isHeld;
    private boolean isDiscarded;
    private boolean hasDelivered;
    private volatile BooleanSupplier canRunAgain = () -> false;
    private volatile boolean isComplete;
    private volatile int waitingReaders;

    private static final class Entry {
        final long number;

        /** About how many rows the queue had got with it. */
        final long rows;

        BatchStore.@Nullable Ticket ticket;

        @Nullable
        Entry next;

        Entry(long number, long rows, BatchStore.@Nullable Ticket ticket) {
            this.number = number;
            this.rows = rows;
            this.ticket = ticket;
        }
    }

    /** What a reader finds. */
    enum Status {
        /** A batch, the end or a failure. */
        READY,
        PENDING,
        /** The queue is held, and has gathered as many rows as it may. */
        OVERFLOWING
    }

    ResultQueue(Exec root, PipelineGraph graph, MemoryAccount account, SpillSpace disk) {
        // Not the graph's, because the rows outlast its steps.
        store = new BatchStore(root.types(), account.reservation(OWNER), disk.spiller(OWNER, graph.metrics(root)));
        firstReader = new Reader();
        readers.add(firstReader);
        steps = root.connect(graph)
                .inSequence()
                .onEnd(this::complete)
                .into(new Metrics(), worker -> new ResultSink(this, store, worker));
    }

    List<Step> steps() {
        return steps;
    }

    Reader firstReader() {
        return firstReader;
    }

    /** One more reader of all the rows, or null if some are gone or the query has stopped. */
    synchronized @Nullable Reader attach() {
        if (hasDelivered || readers.isEmpty()) {
            return null;
        }
        readers.add(new Reader());
        return readers.getLast();
    }

    /**
     * Says that its query shares work, and so must be able to go on in another wave. Unless it can resume there,
     * the queue is held until {@link #release}.
     */
    synchronized void share(boolean resumes, BooleanSupplier canRunAgain) {
        this.resumes = resumes;
        this.isHeld = !resumes;
        this.canRunAgain = canRunAgain;
    }

    synchronized void release() {
        isHeld = false;
        notifyAll();
    }

    /** Holding rows back does nothing for a query that cannot run again. That is dear to find out, and mostly need not be. */
    void releaseIfHeldInVain() {
        if (holdsRowsBack() && !canRunAgain.getAsBoolean()) {
            release();
        }
    }

    private synchronized boolean holdsRowsBack() {
        return isHeld && backlog() > 0;
    }

    /** Returns whether it is full. */
    synchronized boolean add(List<BatchStore.Ticket> tickets, long rows) {
        if (readers.isEmpty()) {
            return false;
        }
        if (!isFull()) {
            unreadSince = System.nanoTime();
        }
        rowsAdded += rows;
        for (BatchStore.Ticket ticket : tickets) {
            newest.next = new Entry(newest.number + 1, rowsAdded, ticket);
            newest = newest.next;
        }
        if (!isHeld || isFull()) {
            notifyAll();
        }
        return isFull();
    }

    synchronized boolean isFull() {
        for (int i = 0; i < readers.size(); i++) {
            if (!readers.get(i).isFull()) {
                return false;
            }
        }
        return true;
    }

    /** Whether it has all the rows that it will get. */
    boolean isComplete() {
        return isComplete;
    }

    /** Whether a reader is waiting for rows at this moment. It takes no lock. */
    boolean isAwaited() {
        return waitingReaders > 0;
    }

    /** The batches that some reader has yet to take. */
    synchronized long backlog() {
        return newest.number - oldest.number;
    }

    /** For how long it has been full with no batch taken. */
    synchronized long nanosUnread() {
        return System.nanoTime() - unreadSince;
    }

    /** The {@link System#nanoTime} at which it got its last row or its query stopped. */
    synchronized OptionalLong finishedAt() {
        return isFinished ? OptionalLong.of(finishedAt) : OptionalLong.empty();
    }

    /** Takes {@link #OVERRUN} more batches before it is full, until the next is read. */
    synchronized void allowOverrun() {
        capacity = backlog() + OVERRUN;
    }

    /**
     * For when a batch found no room: ends an overrun, and fails the readers that lag behind another with {@code error}.
     * Returns whether that, or waiting for the application, may help.
     */
    synchronized boolean makeRoom(SheafException error) {
        capacity = CAPACITY;
        long fastest = readers.stream().mapToLong(Reader::backlog).min().orElse(0);
        List<Reader> lagging = readers.stream()
                .filter(reader -> reader.backlog() > fastest + CAPACITY)
                .toList();
        lagging.forEach(reader -> reader.evict(error));
        return !lagging.isEmpty() || fastest >= CAPACITY;
    }

    /**
     * For an application that has stopped reading. If too many rows have piled up, its query leaves the wave, rather than
     * have the others write them all to disk. It runs alone when it is read again.
     */
    void evictIfOverloaded() {
        if (isOverloaded() && canRunAgain.getAsBoolean()) {
            evict();
        }
    }

    private synchronized boolean isOverloaded() {
        return (resumes || isHeld) && rowsAdded - oldest.rows >= MOST_ROWS_UNREAD;
    }

    private synchronized void evict() {
        if (isOverloaded()) {
            SheafException reason = Failures.cancelled("The query left its batch, because its rows were not read");
            fail(reason);
            throw reason;
        }
    }

    /** Moves the unread rows to disk. If that fails, they are all still there, in order. */
    synchronized void spillAll() {
        for (Entry entry = oldest.next; entry != null; entry = entry.next) {
            entry.ticket = store.spill(Objects.requireNonNull(entry.ticket));
        }
    }

    private synchronized void complete() {
        isComplete = true;
        isHeld = false;
        finish();
    }

    /** Fails every reader, and drops the unread rows. It allocates nothing. */
    synchronized void fail(SheafException error) {
        while (!readers.isEmpty()) {
            Reader reader = readers.removeLast();
            reader.failure = error;
            reader.position = null;
        }
        oldest = newest;
        newest.ticket = null;
        finish();
    }

    private void finish() {
        finishedAt = isFinished ? finishedAt : System.nanoTime();
        isFinished = true;
        notifyAll();
        discardIfDone();
    }

    private void discardIfDone() {
        if (isComplete && backlog() == 0 && !isDiscarded) {
            isDiscarded = true;
            Failures.release(store);
        }
    }

    /** The number of the latest entry that all readers but {@code except} have taken. */
    private long takenByAll(@Nullable Reader except) {
        long least = newest.number;
        for (int i = 0; i < readers.size(); i++) {
            least = readers.get(i).equals(except)
                    ? least
                    : Math.min(least, newest.number - readers.get(i).backlog());
        }
        return least;
    }

    /** One client's position in the queue. One thread takes its batches. */
    final class Reader {
        /** The entry that it took last, or null once it has failed. */
        private @Nullable Entry position = oldest;

        private @Nullable SheafException failure;
        private boolean wasEvicted;
        private boolean isUnread = true;

        /** The rows at which a held queue overflows, or zero until the reader first waits. */
        private long rowsToOverflow;

        /** Says that the client has begun, and returns whether workers may have to hear of that. */
        boolean begin() {
            synchronized (ResultQueue.this) {
                boolean isFirst = rowsToOverflow == 0;
                rowsToOverflow = isFirst ? rowsAdded + MOST_ROWS_HELD : rowsToOverflow;
                return isFirst;
            }
        }

        /** Waits until something is there, but only for about {@code millis}. */
        @SuppressWarnings({"NonAtomicVolatileUpdate", "WaitNotInLoop"}) // Under the monitor; the caller loops.
        Status await(long millis) throws InterruptedException {
            synchronized (ResultQueue.this) {
                if (status() == Status.PENDING) {
                    waitingReaders++;
                    try {
                        ResultQueue.this.wait(millis);
                    } finally {
                        waitingReaders--;
                    }
                }
                return status();
            }
        }

        private Status status() {
            if (failure != null || isComplete || (!isHeld && backlog() > 0)) {
                return Status.READY;
            }
            return isHeld && isFull() ? Status.OVERFLOWING : Status.PENDING;
        }

        /** Call when it is ready. Returns null at the end, and after a {@link #failure}. */
        @Nullable
        Batch take() {
            synchronized (ResultQueue.this) {
                Entry entry = position == null ? null : position.next;
                if (entry == null) {
                    return null;
                }
                BatchStore.Ticket ticket = Objects.requireNonNull(entry.ticket);
                boolean isLastToTake = takenByAll(this) >= entry.number;
                Batch batch = isLastToTake ? store.take(ticket) : store.peek(ticket);
                position = entry;
                isUnread = false;
                hasDelivered = true;
                capacity = CAPACITY;
                unreadSince = System.nanoTime();
                if (isLastToTake) {
                    entry.ticket = null;
                    oldest = entry;
                    discardIfDone();
                }
                return batch;
            }
        }

        /** Fails this reader alone. Returns true if no other is left, so that the query should be stopped. */
        boolean leave(SheafException reason) {
            synchronized (ResultQueue.this) {
                if (readers.size() == 1 && failure == null) {
                    fail(reason);
                } else if (readers.remove(this)) {
                    failure = reason;
                    position = null;
                    dropTaken();
                    ResultQueue.this.notifyAll();
                }
                return readers.isEmpty();
            }
        }

        private void dropTaken() {
            for (long taken = takenByAll(null); oldest.number < taken; ) {
                oldest = Objects.requireNonNull(oldest.next);
                store.discard(Objects.requireNonNull(oldest.ticket));
                oldest.ticket = null;
            }
            discardIfDone();
        }

        private boolean evict(SheafException reason) {
            wasEvicted = true;
            return leave(reason);
        }

        /** As {@link #leave}, if its client has not begun and rows are still to come. */
        boolean evictIfNotBegun(SheafException reason) {
            synchronized (ResultQueue.this) {
                return isUnawaitedAndUnfinished() && evict(reason);
            }
        }

        /** As {@link #leave}, if it has taken no row and some are still to come. */
        boolean leaveIfUnread(SheafException reason) {
            synchronized (ResultQueue.this) {
                return isUnreadAndUnfinished() && leave(reason);
            }
        }

        boolean isUnreadAndUnfinished() {
            synchronized (ResultQueue.this) {
                return isUnread && !isComplete && failure == null;
            }
        }

        boolean isUnawaitedAndUnfinished() {
            synchronized (ResultQueue.this) {
                return rowsToOverflow == 0 && isUnreadAndUnfinished();
            }
        }

        @Nullable
        SheafException failure() {
            synchronized (ResultQueue.this) {
                return failure;
            }
        }

        /** Whether its failure only made room for another. */
        boolean wasEvicted() {
            synchronized (ResultQueue.this) {
                return wasEvicted;
            }
        }

        boolean isUnread() {
            synchronized (ResultQueue.this) {
                return isUnread;
            }
        }

        private long backlog() {
            return position == null ? 0 : newest.number - position.number;
        }

        private boolean isFull() {
            return (isHeld && rowsToOverflow > 0) ? rowsAdded >= rowsToOverflow : backlog() >= capacity;
        }
    }
}
