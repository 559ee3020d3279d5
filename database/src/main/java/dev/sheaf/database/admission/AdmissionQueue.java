package dev.sheaf.database.admission;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.OwnedThreads;
import dev.sheaf.physical.runtime.ResultStream;
import dev.sheaf.physical.runtime.WorkerPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Decides when each query of a database starts, and with which others. Thread-safe.
 *
 * <p>A query that equals one that has delivered no row yet attaches to that one. Any other starts at once, on its
 * caller's thread, unless the workers are busy with a <em>peer</em>: a query of about its cost over one of its tables.
 * It also waits in a burst of more arrivals than there are workers. It queues until there is room or it has waited a few times its own cost, and starts as one batch with the queued
 * queries that it may gain from. So a short query never waits for a long one, nor shares its fate.
 */
public final class AdmissionQueue implements AutoCloseable {
    /** A query waits for at most this many times what it would take by itself, and never longer than the next. */
    private static final double WAIT_PER_RUN = 4;

    private static final long LONGEST_WAIT_NANOS = 250_000_000;

    /** Room must last this long. Workers are idle for moments between steps, and a batch's clients come back together. */
    private static final long SETTLE_NANOS = 2_000_000;

    /** How long room may go unused while further queries are being bound. */
    private static final long LINGER_NANOS = 25_000_000;

    private static final long POLL_MILLIS = 1;
    private static final long IDLE_THREAD_MILLIS = 2_000;

    /** Planning a batch takes time in which none of it runs. */
    private static final int LARGEST_BATCH = 128;

    private final WorkerPool workers;
    private final Function<List<PreparedPlan>, Execution> starter;
    private final IntSupplier limit;
    private final LongSupplier nanoTime;
    private final Deque<Submission> queue = new ArrayDeque<>();

    /** Those that are being planned or have started. An execution that ends takes its own out, without the monitor. */
    private final Set<Submission> running = ConcurrentHashMap.newKeySet();

    private final AtomicInteger binding = new AtomicInteger();
    private final AtomicLong batches = new AtomicLong();
    private final OwnedThreads threads = new OwnedThreads(Thread.ofPlatform().name("sheaf-admission"));
    private boolean hasThread;
    private volatile boolean isClosed;

    /**
     * It starts a thread only while queries are queued.
     *
     * @param starter plans queries together, and starts them on {@code workers}
     * @param limit how many calls may be queued or running
     */
    public AdmissionQueue(
            WorkerPool workers,
            Function<List<PreparedPlan>, Execution> starter,
            IntSupplier limit,
            LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.workers = workers;
        this.starter = starter;
        this.limit = limit;
    }

    /** Does the work that leads up to {@link #submit}. A batch that is about to start waits a moment for it. */
    public <T> T expecting(Supplier<T> arrival) {
        binding.incrementAndGet();
        try {
            return arrival.get();
        } finally {
            binding.decrementAndGet();
        }
    }

    /**
     * Gives a result for each query of one call. It throws if they cannot be planned, unless they were queued.
     *
     * @param hasCompany whether the database has other sessions. If not, a lone query is not even looked at
     */
    public List<ResultStream> submit(long session, PreparedPlan plan, List<QueryRecord> records, boolean hasCompany) {
        List<AdmittedResult> results = records.stream().map(AdmittedResult::new).toList();
        Profile profile = hasCompany || !running.isEmpty() ? plan.profile() : null;
        var submission = new Submission(session, plan, profile, results, nanoTime.getAsLong());
        if (admit(submission)) {
            start(List.of(submission));
        }
        return List.copyOf(results);
    }

    /** Returns whether the caller must start it. */
    private synchronized boolean admit(Submission arrival) {
        dropInactive();
        if (arrival.mayShare() && tryAttach(arrival)) {
            return false;
        }
        requireCapacity(arrival.session());
        if (arrival.mayShare() && !isClosed && (isBusyWithPeerOf(arrival) || hasPeer(queue, arrival))) {
            enqueue(arrival);
            return false;
        }
        running.add(arrival);
        return true;
    }

    private void dropInactive() {
        queue.removeIf(submission -> !submission.isActive());
        running.removeIf(submission -> !submission.isActive());
    }

    private Stream<Submission> all() {
        return Stream.concat(running.stream(), queue.stream());
    }

    private boolean tryAttach(Submission arrival) {
        return all().anyMatch(other ->
                other.mayShare() && other.profile().givesSameRows(arrival.profile()) && other.tryAttach(arrival));
    }

    /** A session's own calls count twice, so it takes at most half of what the others leave. */
    private void requireCapacity(long session) {
        int all = running.size() + queue.size();
        int most = limit.getAsInt();
        if (2L * all >= most
                && all + all().filter(other -> other.session() == session).count() >= most) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The database is overloaded: " + all
                            + " queries are queued or running, and max_concurrent_queries is " + most
                            + ", of which a session may take half of what the others leave. Try again later");
        }
    }

    /** A peer that is still being planned is about to take the workers, and a burst of arrivals may be peers too. */
    private boolean isBusyWithPeerOf(Submission submission) {
        if (binding.get() > workers.threads() + 1) {
            return true;
        }
        boolean areBusy = !workers.hasIdleWorker();
        return running.stream().anyMatch(other -> (areBusy || !other.hasStarted()) && arePeers(other, submission));
    }

    private static boolean hasPeer(Collection<Submission> others, Submission submission) {
        return others.stream().anyMatch(other -> arePeers(other, submission));
    }

    private static boolean arePeers(Submission one, Submission other) {
        return one.mayShare() && one.profile().isPeerOf(other.profile());
    }

    private void enqueue(Submission submission) {
        if (!hasThread) {
            threads.newThread(this::startBatches).start();
            hasThread = true;
        } else if (queue.isEmpty()) {
            notifyAll();
        }
        queue.add(submission);
    }

    private void startBatches() {
        try {
            for (List<Submission> batch = awaitBatch(); !batch.isEmpty(); batch = awaitBatch()) {
                startOrFail(batch);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            abandonQueue(Failures.describe(e));
        }
    }

    private synchronized void abandonQueue(SheafException cause) {
        hasThread = false;
        while (!queue.isEmpty()) {
            queue.remove().fail(cause);
        }
    }

    /** Empty if the thread should end. */
    private synchronized List<Submission> awaitBatch() throws InterruptedException {
        long busyAt = nanoTime.getAsLong();
        while (!isClosed) {
            if (queue.isEmpty()) {
                wait(IDLE_THREAD_MILLIS);
                if (queue.isEmpty()) {
                    break;
                }
                busyAt = nanoTime.getAsLong();
            }
            dropInactive();
            long now = nanoTime.getAsLong();
            Optional<Submission> withRoom =
                    queue.stream().filter(each -> !isBusyWithPeerOf(each)).findFirst();
            busyAt = withRoom.isEmpty() ? now : busyAt;
            boolean hasSettled = now - busyAt >= (binding.get() == 0 ? SETTLE_NANOS : LINGER_NANOS);
            Optional<Submission> due = queue.stream()
                    .filter(each -> now - each.arrivedAt() >= longestWait(each))
                    .findFirst()
                    .or(() -> withRoom.filter(_ -> hasSettled));
            if (due.isPresent()) {
                return takeBatchOf(due.get());
            }
            wait(POLL_MILLIS);
        }
        hasThread = false;
        return List.of();
    }

    private long longestWait(Submission submission) {
        return (long)
                Math.min(WAIT_PER_RUN * submission.profile().cost() / workers.threads(), (double) LONGEST_WAIT_NANOS);
    }

    /** {@code first}, and the queued queries of about its cost that tables connect it with, the oldest first. */
    private List<Submission> takeBatchOf(Submission first) {
        var batch = new LinkedHashSet<>(List.of(first));
        double least = first.profile().cost();
        double most = least;
        int size = first.size();
        // Among many, even the cheapest would take many times its own cost, so it loses nothing by dearer company.
        double ratio = Math.max(Profile.COST_RATIO, (double) queue.size() / 3);
        for (int before = 0; batch.size() > before; ) {
            before = batch.size();
            for (Submission other : queue) {
                double cost = other.profile().cost();
                if (size + other.size() <= LARGEST_BATCH
                        && Math.max(most, cost) <= ratio * Math.min(least, cost)
                        && batch.stream().anyMatch(member -> member.profile().hasTableInCommon(other.profile()))
                        && batch.add(other)) {
                    least = Math.min(least, cost);
                    most = Math.max(most, cost);
                    size += other.size();
                }
            }
        }
        List<Submission> taken = batch.stream()
                .sorted(Comparator.comparingLong(member -> member.plan().number()))
                .toList();
        running.addAll(batch);
        queue.removeAll(batch);
        return taken;
    }

    /** If they cannot be planned together, each is tried alone, so that only a query at fault sees an error. */
    private void startOrFail(List<Submission> batch) {
        try {
            Failures.guard(this::checkOpen, () -> {
                start(batch);
                return batch;
            });
        } catch (SheafException e) {
            if (batch.size() > 1) {
                batch.forEach(submission -> startOrFail(List.of(submission)));
            } else {
                fail(batch.getFirst(), e);
            }
        }
    }

    private void start(List<Submission> members) {
        running.addAll(members);
        Execution execution;
        try {
            execution = starter.apply(members.stream().map(Submission::plan).toList());
        } catch (RuntimeException | Error e) {
            withdraw(members);
            throw e;
        }
        handOver(members, execution).forEach(submission -> startOrFail(List.of(submission)));
    }

    private synchronized List<Submission> handOver(List<Submission> members, Execution execution) {
        var batch = new Submission.Run(
                execution,
                batches.incrementAndGet(),
                members.stream().mapToInt(Submission::size).sum());
        execution.whenEnded(() -> members.forEach(running::remove));
        var left = new ArrayList<Submission>();
        int first = 0;
        for (Submission member : members) {
            left.addAll(member.start(batch, first));
            first += member.size();
        }
        return left;
    }

    /** Calls that had attached to them queue as themselves, since the failure may be no more than their caller's cancel. */
    private synchronized void withdraw(List<Submission> members) {
        for (Submission member : members) {
            running.remove(member);
            for (Submission attached : member.detachAll()) {
                // Equal calls may have the very same plan, which one batch cannot hold twice.
                if (!tryAttach(attached)) {
                    enqueue(attached);
                }
            }
        }
    }

    private synchronized void fail(Submission submission, SheafException cause) {
        submission.fail(cause);
    }

    private void checkOpen() {
        if (isClosed) {
            throw Failures.cancelled("The database is closed");
        }
    }

    /** Call when every result has been stopped. */
    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
            notifyAll();
        }
        threads.awaitExit();
    }
}
