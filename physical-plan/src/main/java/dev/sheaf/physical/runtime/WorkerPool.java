package dev.sheaf.physical.runtime;

import java.util.ArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a database. At most {@code threads} of them hold a slot, and only those compute. A worker that has to
 * wait gives its slot up.
 *
 * <p>Each execution asks for slots through its own {@link TaskQueue}. A free slot goes to the queue that has had the
 * least time, so a short query passes any number of long ones. Those that have had a second take turns, and every few
 * slices the one that has waited longest goes first, so none starves.
 *
 * <p>Every method allocates before it changes anything, so a full heap never loses a slot or a task.
 */
public final class WorkerPool implements AutoCloseable {
    /** Batches travel down a pipeline by nested calls. */
    private static final long STACK_BYTES = 16L << 20;

    /** The rank of a request that goes before its queue's parked workers, and that the running ones make way for. */
    private static final int URGENT = -2;

    private static final int PARKED = -1;
    private static final long FAVOURED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_WAITER_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(16);
    private static final long BRIEF_WAIT_MILLIS = 100;
    private static final long IDLE_THREAD_SECONDS = 2;

    private final OwnedThreads factory =
            new OwnedThreads(Thread.ofPlatform().name("sheaf-worker-", 1).stackSize(STACK_BYTES));
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);

    /** The queues that have requests, the longest waiter first. */
    private final ArrayList<TaskQueue> waiting = new ArrayList<>();

    private volatile int slots;
    private volatile int taken;

    /** The workers that wait for a remote store. They hold no slot, but will want one again in a moment. */
    private final AtomicInteger awaitingStores = new AtomicInteger();

    private long longestWaiterServedAt = System.nanoTime();

    /** A request for a slot, on behalf of a step. The lowest rank of a queue goes first, and then the oldest. */
    private abstract static sealed class Request {
        final int step;
        int rank;

        Request(int step, int rank) {
            this.step = step;
            this.rank = rank;
        }
    }

    private static final class Task extends Request {
        final TaskQueue queue;
        final Runnable action;

        Task(TaskQueue queue, int step, int rank, Runnable action) {
            super(step, rank);
            this.queue = queue;
            this.action = action;
        }
    }

    private static final class Parked extends Request {
        final Semaphore permit = new Semaphore(0);

        Parked(int step) {
            super(step, PARKED);
        }
    }

    public WorkerPool(int threads) {
        slots = threads;
    }

    public int threads() {
        return slots;
    }

    public synchronized void setThreads(int count) {
        slots = count;
        dispatch();
    }

    /** Whether a new execution would start at once, and compete with none for a remote store. It takes no lock. */
    public boolean hasIdleWorker() {
        return taken < slots && awaitingStores.get() == 0;
    }

    /** Call when no execution is open. */
    @Override
    public void close() {
        synchronized (this) {
            // What is left are calls for help with steps that have ended.
            slots = 0;
            waiting.clear();
        }
        threads.close();
        factory.awaitExit();
    }

    TaskQueue newQueue() {
        return new TaskQueue();
    }

    /** Hands out the free slots. Returns the error if a thread could not be started, whose task then stays queued. */
    private synchronized @Nullable OutOfMemoryError dispatch() {
        while (taken < slots && !waiting.isEmpty()) {
            TaskQueue queue = nextQueue();
            Request request = queue.nextRequest();
            if (request instanceof Task task) {
                try {
                    threads.execute(() -> work(task));
                } catch (OutOfMemoryError e) {
                    wakeParkedWorkers();
                    return e;
                }
            }
            queue.grant(request);
        }
        return null;
    }

    /** They have their threads, and take over the queued tasks when their own are done. */
    private void wakeParkedWorkers() {
        for (int i = waiting.size() - 1; i >= 0 && taken < slots; i--) {
            Request parked = waiting.get(i).firstParked();
            if (parked != null) {
                waiting.get(i).grant(parked);
            }
        }
    }

    private TaskQueue nextQueue() {
        long now = System.nanoTime();
        TaskQueue best = waiting.getFirst();
        if (now - longestWaiterServedAt < LONGEST_WAITER_EVERY_NANOS) {
            for (int i = 1; i < waiting.size(); i++) {
                best = waiting.get(i).timeHad(now) < best.timeHad(now) ? waiting.get(i) : best;
            }
        }
        return best;
    }

    private void work(Task first) {
        for (Task task = first; task != null; task = nextTaskAfter(task)) {
            runToEnd(task.action);
            // The application's code may have set the flag, which would close the next query's files.
            var _ = Thread.interrupted();
        }
    }

    /** Goes on with the next task on the same thread if there is one, which saves waking another. */
    private synchronized @Nullable Task nextTaskAfter(Task done) {
        done.queue.countSlots(-1);
        Task next = null;
        if (taken < slots && !waiting.isEmpty() && nextQueue().nextRequest() instanceof Task task) {
            task.queue.grant(task);
            next = task;
        }
        dispatch();
        return next;
    }

    /** A worker has to outlive whatever it runs, or its slot would be lost. */
    private static void runToEnd(Runnable action) {
        try {
            action.run();
        } catch (Throwable _) {
            // A task reports its own failures to its query.
        }
    }

    /** One execution's requests for slots. The pool's monitor guards it. */
    final class TaskQueue {
        /** The oldest first. */
        private final ArrayList<Request> requests = new ArrayList<>();

        private int slotsHeld;
        private long nanosHeld;
        private long countedAt;
        private boolean isDraining;

        int threads() {
            return slots;
        }

        /** Whether it holds a slot or wants one. */
        boolean isActive() {
            synchronized (WorkerPool.this) {
                return slotsHeld > 0 || !requests.isEmpty();
            }
        }

        /** Queues a task, which starts at the next {@link #dispatch} or when a task ends. */
        void add(int step, boolean isUrgent, Runnable action) {
            enqueue(new Task(this, step, isUrgent ? URGENT : step, action));
        }

        void dispatch() {
            WorkerPool.this.dispatch();
        }

        /** Tries again to start what found no thread, and throws if that fails with no worker left to take it over. */
        void checkStartable() {
            OutOfMemoryError failure = WorkerPool.this.dispatch();
            if (failure != null && taken == 0) {
                throw failure;
            }
        }

        /** Runs {@code wait} without a slot, and returns with one. */
        void withoutSlot(int step, Runnable wait) {
            var parked = new Parked(step);
            giveUpSlot();
            try {
                wait.run();
            } finally {
                requestAgain(parked);
                parked.permit.acquireUninterruptibly();
            }
        }

        /** As {@link #withoutSlot}, for a wait on the network, in the midst of work that may hold a lock. */
        void awaitStore(int step, Runnable wait) {
            var parked = new Parked(step);
            awaitingStores.incrementAndGet();
            giveUpSlot();
            try {
                wait.run();
            } finally {
                requestAgain(parked);
                awaitingStores.decrementAndGet();
                awaitOrTake(parked);
            }
        }

        private void giveUpSlot() {
            synchronized (WorkerPool.this) {
                countSlots(-1);
                dispatch();
            }
        }

        private void requestAgain(Parked parked) {
            synchronized (WorkerPool.this) {
                if (isDraining || !tryEnqueue(parked)) {
                    countSlots(1);
                    parked.permit.release();
                }
                dispatch();
            }
        }

        /**
         * Lets others have the caller's slot for a while: another execution, or a step of this one that {@code goesFirst}.
         *
         * @param mayHoldLock whoever gets the slot could block on that lock, so the caller soon goes on with one slot
         *     too many rather than wait for ever
         */
        void yieldSlot(int step, IntPredicate goesFirst, boolean mayHoldLock) {
            Parked parked = giveWay(step, goesFirst);
            if (parked == null) {
                return;
            }
            if (mayHoldLock) {
                awaitOrTake(parked);
            } else {
                parked.permit.acquireUninterruptibly();
            }
        }

        private void awaitOrTake(Parked parked) {
            if (!awaitBriefly(parked)) {
                synchronized (WorkerPool.this) {
                    if (requests.contains(parked)) {
                        grant(parked);
                    }
                }
            }
        }

        private static boolean awaitBriefly(Parked parked) {
            try {
                return parked.permit.tryAcquire(BRIEF_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                return false;
            }
        }

        /** Queues for a slot again, or returns null if nobody else wants the caller's. */
        private @Nullable Parked giveWay(int step, IntPredicate goesFirst) {
            synchronized (WorkerPool.this) {
                boolean othersWait = waiting.size() > (requests.isEmpty() ? 0 : 1);
                if (isDraining || !(promote(goesFirst) || othersWait || taken > slots)) {
                    return null;
                }
                var parked = new Parked(step);
                enqueue(parked);
                countSlots(-1);
                dispatch();
                return parked;
            }
        }

        /** Returns whether an urgent request waits, having made one of the oldest that {@code goesFirst} if none did. */
        private boolean promote(IntPredicate goesFirst) {
            if (!requests.isEmpty() && nextRequest().rank == URGENT) {
                return true;
            }
            for (Request request : requests) {
                if (goesFirst.test(request.step)) {
                    request.rank = URGENT;
                    return true;
                }
            }
            return false;
        }

        /**
         * For when all its steps are abandoned. Its workers then only unwind, and its tasks only end their steps, so they
         * need not wait for slots, which other executions may hold for long. The tasks run on the calling thread.
         */
        void drain() {
            for (Task task = nextToDrain(); task != null; task = nextToDrain()) {
                task.action.run();
            }
        }

        private @Nullable Task nextToDrain() {
            synchronized (WorkerPool.this) {
                isDraining = true;
                while (!requests.isEmpty()) {
                    Request request = requests.getFirst();
                    if (request instanceof Task task) {
                        remove(task);
                        return task;
                    }
                    grant(request);
                }
                return null;
            }
        }

        private boolean tryEnqueue(Request request) {
            try {
                enqueue(request);
                return true;
            } catch (OutOfMemoryError _) {
                return false;
            }
        }

        private void enqueue(Request request) {
            synchronized (WorkerPool.this) {
                if (waiting.isEmpty()) {
                    longestWaiterServedAt = System.nanoTime();
                }
                waiting.ensureCapacity(waiting.size() + 1);
                requests.add(request);
                if (requests.size() == 1) {
                    waiting.add(this);
                }
            }
        }

        private Request nextRequest() {
            Request best = requests.getFirst();
            for (int i = 1; i < requests.size(); i++) {
                best = requests.get(i).rank < best.rank ? requests.get(i) : best;
            }
            return best;
        }

        private @Nullable Request firstParked() {
            for (int i = 0; i < requests.size(); i++) {
                if (requests.get(i) instanceof Parked parked) {
                    return parked;
                }
            }
            return null;
        }

        private void grant(Request request) {
            if (waiting.indexOf(this) == 0) {
                longestWaiterServedAt = System.nanoTime();
            }
            remove(request);
            countSlots(1);
            if (request instanceof Parked parked) {
                parked.permit.release();
            }
        }

        /** With the requests that are left, the queue goes behind the others. */
        private void remove(Request request) {
            requests.remove(request);
            if (waiting.remove(this) && !requests.isEmpty()) {
                waiting.add(this);
            }
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // Only under the pool's monitor.
        private void countSlots(int change) {
            long now = System.nanoTime();
            nanosHeld = timeHad(now);
            countedAt = now;
            slotsHeld += change;
            taken += change;
        }

        /** The time for which it has held slots, as far as that counts against it. */
        private long timeHad(long now) {
            return Math.min(nanosHeld + slotsHeld * (now - countedAt), FAVOURED_NANOS);
        }
    }
}
