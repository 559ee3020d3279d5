package dev.sheaf.physical.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A session's threads. At most {@code threads} of them have a place, and only those compute. A worker that has to
 * wait, for its turn or for the application, gives its place up, so a paused query holds a parked thread and no more.
 * Executions take turns at the places, each through its own {@link Lane}.
 */
public final class WorkerPool implements AutoCloseable {
    /** Batches travel down a pipeline by nested calls. */
    private static final long STACK_BYTES = 16L << 20;

    /** The rank of a job that goes before the lane's parked workers, and that its running ones make way for. */
    static final int URGENT = -2;

    private static final int PARKED = -1;
    private static final long BRIEF_WAIT_MILLIS = 100;

    private final OwnedThreads factory =
            new OwnedThreads(Thread.ofPlatform().name("sheaf-worker-", 1).stackSize(STACK_BYTES));
    private final ExecutorService threads = Executors.newCachedThreadPool(factory);
    private final Deque<Lane> lanesWithClaims = new ArrayDeque<>();
    private int places;
    private int taken;

    /** A claim to a place: a job to start, or a parked worker to wake. The lowest rank of a lane goes first. */
    private sealed interface Claim {
        int rank();
    }

    private record Job(int rank, Runnable action) implements Claim {}

    private record Parked(int rank, Semaphore wakeUp) implements Claim {}

    public WorkerPool(int threads) {
        places = threads;
    }

    public synchronized int threads() {
        return places;
    }

    public synchronized void setThreads(int count) {
        places = count;
        dispatch();
    }

    /** Call when no execution is open. */
    @Override
    public void close() {
        synchronized (this) {
            // What is left are calls for help with steps that have ended.
            places = 0;
            lanesWithClaims.clear();
        }
        threads.close();
        factory.awaitExit();
    }

    Lane newLane() {
        return new Lane();
    }

    private synchronized void dispatch() {
        while (taken < places && !lanesWithClaims.isEmpty()) {
            taken++;
            switch (nextClaim()) {
                case Job job -> threads.execute(() -> work(job));
                case Parked parked -> parked.wakeUp().release();
            }
        }
    }

    private Claim nextClaim() {
        Lane lane = lanesWithClaims.removeFirst();
        Claim claim = lane.claims.remove();
        if (!lane.claims.isEmpty()) {
            lanesWithClaims.addLast(lane);
        }
        return claim;
    }

    private void work(Job first) {
        for (Job job = first; job != null; job = nextJobInPlace()) {
            job.action().run();
        }
    }

    /** Goes on with the next job on the same thread if there is one, which saves waking another. */
    private synchronized @Nullable Job nextJobInPlace() {
        Job job = null;
        if (taken <= places
                && !lanesWithClaims.isEmpty()
                && lanesWithClaims.getFirst().claims.element() instanceof Job) {
            job = (Job) nextClaim();
        } else {
            taken--;
        }
        dispatch();
        return job;
    }

    /** One execution's queue for places. */
    final class Lane {
        private final Queue<Claim> claims = new PriorityQueue<>(Comparator.comparingInt(Claim::rank));

        private boolean isHurried;

        int places() {
            return threads();
        }

        /** {@code action} must not throw. */
        void submit(int rank, Runnable action) {
            enqueue(new Job(rank, action));
            dispatch();
        }

        /** As {@link #submit}, from a job that is about to end, whose thread then takes over. */
        void submitNext(int rank, Runnable action) {
            enqueue(new Job(rank, action));
        }

        /** Starts what {@link #submitNext} left for a job that turned out not to end. */
        void dispatch() {
            WorkerPool.this.dispatch();
        }

        /** Runs {@code wait} without a place, and returns with one. */
        void withoutPlace(Runnable wait) {
            synchronized (WorkerPool.this) {
                taken--;
                dispatch();
            }
            wait.run();
            var parked = new Parked(PARKED, new Semaphore(0));
            synchronized (WorkerPool.this) {
                if (isHurried) {
                    taken++;
                    return;
                }
                enqueue(parked);
                dispatch();
            }
            parked.wakeUp().acquireUninterruptibly();
        }

        /** Lets another execution have the caller's place for a while, if one is waiting. */
        void yieldToOthers() {
            Parked parked = giveWay();
            if (parked != null) {
                parked.wakeUp().acquireUninterruptibly();
            }
        }

        /**
         * As {@link #yieldToOthers}, for a caller that may hold a lock. Whoever gets its place could block on that, so it
         * soon goes on with one place too many rather than wait for ever.
         */
        void yieldBriefly() {
            Parked parked = giveWay();
            try {
                if (parked == null || parked.wakeUp().tryAcquire(BRIEF_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                    return;
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            synchronized (WorkerPool.this) {
                taken += claims.remove(parked) ? 1 : 0;
                if (claims.isEmpty()) {
                    lanesWithClaims.remove(this);
                }
            }
        }

        /** Queues for a place behind the others, or returns null if nobody else wants the caller's. */
        private @Nullable Parked giveWay() {
            synchronized (WorkerPool.this) {
                boolean hasUrgentJob = !claims.isEmpty() && claims.element().rank() == URGENT;
                if (isHurried
                        || (!hasUrgentJob
                                && taken <= places
                                && lanesWithClaims.stream().allMatch(this::equals))) {
                    return null;
                }
                var parked = new Parked(PARKED, new Semaphore(0));
                lanesWithClaims.remove(this);
                claims.add(parked);
                lanesWithClaims.addLast(this);
                taken--;
                dispatch();
                return parked;
            }
        }

        /**
         * For when all its steps are abandoned. Its workers then only unwind, and its jobs only end their steps, so they need
         * not wait for places, which other executions may hold for long. The jobs run on the calling thread.
         */
        void hurry() {
            var jobs = new ArrayList<Job>();
            synchronized (WorkerPool.this) {
                isHurried = true;
                lanesWithClaims.remove(this);
                while (!claims.isEmpty()) {
                    switch (claims.remove()) {
                        case Job job -> jobs.add(job);
                        case Parked parked -> {
                            taken++;
                            parked.wakeUp().release();
                        }
                    }
                }
            }
            jobs.forEach(job -> job.action().run());
        }

        private void enqueue(Claim claim) {
            synchronized (WorkerPool.this) {
                if (claims.isEmpty()) {
                    lanesWithClaims.addLast(this);
                }
                claims.add(claim);
            }
        }
    }
}
