package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a physical plan. Its queries proceed together, and their results can be read in any order.
 *
 * <p>A query that fails through no clear fault of its own, before any of its rows were read, runs again when its result
 * is next read. After a failure of shared work it runs alone. After running out of memory it waits for the others to
 * finish, and then runs in a {@link Wave} of at most half the size, with others that ran out too. So a batch shares as
 * much as fits, and a query fails for want of memory only if it does not fit by itself.
 */
public final class Execution implements AutoCloseable {
    /** Unread results are not worth moving to disk while less than one part in this many of the memory is in use. */
    private static final int WORTH_VACATING_PARTS = 8;

    private final PhysicalPlan plan;
    private final WorkerPool pool;
    private final MemoryBudget budget;
    private final SpillSpace disk;
    private final List<Wave> waves = new CopyOnWriteArrayList<>();
    private final List<QueryStream> streams;

    /** Held while a wave waits for room and is planned, so that two readers do not start two at once. */
    private final Lock nextWave = new ReentrantLock();

    /** Where a query runs. */
    private record Seat(Wave wave, int number) {
        ResultQueue.@Nullable Failure failure() {
            return wave.failure(number);
        }
    }

    private Execution(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        this.plan = plan;
        this.pool = pool;
        this.budget = budget;
        this.disk = disk;
        Wave first = Wave.start(plan, pool, budget, disk);
        waves.add(first);
        this.streams = IntStream.range(0, first.size())
                .mapToObj(query -> new QueryStream(query, new Seat(first, query)))
                .toList();
    }

    public static Execution start(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        return new Execution(plan, pool, budget, disk);
    }

    public ResultStream result(int root) {
        return streams.get(root);
    }

    /** From 0 to 1, for the first wave. It never falls. Any thread may call this. */
    public double progress() {
        return waves.getFirst().progress();
    }

    /** The plan of each wave, with what each operator and dynamic filter has done so far. */
    public String explainAnalyze() {
        var text = new StringBuilder(waves.getFirst().explainAnalyze());
        for (int number = 1; number < waves.size(); number++) {
            text.append("Wave " + (number + 1) + "\n").append(waves.get(number).explainAnalyze());
        }
        return text.toString();
    }

    /** Stops what still runs, and returns when every worker has left and all memory is given back. */
    @Override
    public void close() {
        streams.forEach(ResultStream::close);
        waves.forEach(Wave::close);
    }

    /** Gives {@code stream} a new seat unless it has one already, or throws the error that it has to keep. */
    private void runAgain(QueryStream stream, Seat failed, SheafException error) {
        if (error.kind() != ErrorKind.RESOURCE) {
            if (!tryStart(List.of(stream))) {
                throw error;
            }
            return;
        }
        Monitors.lockUnlessStopped(nextWave);
        try {
            if (!stream.seat.equals(failed)) {
                return;
            }
            waves.forEach(Wave::awaitLull);
            if (failed.wave().size() == 1) {
                if (budget.used() < budget.limit() / WORTH_VACATING_PARTS) {
                    throw error;
                }
                stream.hadAllMemory = true;
                waves.forEach(Wave::vacateMemory);
            }
            List<QueryStream> members = nextWaveOf(stream, failed.wave());
            if (!tryStart(members) && (members.size() == 1 || !tryStart(List.of(stream)))) {
                throw error;
            }
        } finally {
            nextWave.unlock();
        }
    }

    /** {@code first}, and the queries after it that ran out of memory in the same wave, up to half of that wave. */
    private List<QueryStream> nextWaveOf(QueryStream first, Wave failed) {
        Stream<QueryStream> others = IntStream.range(1, streams.size())
                .mapToObj(distance -> streams.get((first.query + distance) % streams.size()))
                .filter(stream -> stream.ranOutOfMemoryIn(failed));
        return Stream.concat(Stream.of(first), others)
                .limit(Math.max(failed.size() / 2, 1))
                .toList();
    }

    /** Returns false if the queries cannot run again. */
    private boolean tryStart(List<QueryStream> members) {
        PhysicalPlan part =
                plan.part().apply(members.stream().map(member -> member.query).toList());
        if (part == null) {
            return false;
        }
        synchronized (this) {
            // If this one is live then the execution is not closed, and closing it will find the wave.
            members.getFirst().checkLive();
            Wave wave = Wave.start(part, pool, budget, disk);
            waves.add(wave);
            for (int number = 0; number < members.size(); number++) {
                members.get(number).moveTo(new Seat(wave, number));
            }
        }
        return true;
    }

    /** A query's rows, from whichever wave it runs in. The execution's monitor guards the changes to it. */
    private final class QueryStream implements ResultStream {
        private final int query;
        private volatile Seat seat;
        private volatile @Nullable SheafException cancellation;
        private boolean hadAllMemory;

        QueryStream(int query, Seat seat) {
            this.query = query;
            this.seat = seat;
        }

        @Override
        public @Nullable Batch next() {
            while (true) {
                Seat current = seat;
                Batch batch = Failures.guard(() -> take(current));
                ResultQueue.Failure failure = batch == null ? current.failure() : null;
                if (failure == null) {
                    return batch;
                }
                checkLive();
                if (!failure.othersMayBeToBlame() && !mayHaveBeenCrowdedOut(failure)) {
                    throw failure.error();
                }
                Failures.guard(this::checkLive, () -> {
                    runAgain(this, current, failure.error());
                    return this;
                });
            }
        }

        /** Whether it ran out of memory in a wave of its own, while other waves may have held some. */
        private boolean mayHaveBeenCrowdedOut(ResultQueue.Failure failure) {
            return streams.size() > 1 && !hadAllMemory && failure.isUnreadAndOutOfMemory();
        }

        boolean ranOutOfMemoryIn(Wave wave) {
            Seat current = seat;
            ResultQueue.Failure failure = current.failure();
            return cancellation == null
                    && current.wave().equals(wave)
                    && failure != null
                    && failure.isUnreadAndOutOfMemory();
        }

        private @Nullable Batch take(Seat from) {
            try {
                return from.wave().take(from.number());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw interrupted();
            }
        }

        void checkLive() {
            SheafException reason = cancellation;
            if (reason != null) {
                throw reason;
            }
            if (Thread.currentThread().isInterrupted()) {
                throw interrupted();
            }
        }

        private SheafException interrupted() {
            var reason = new SheafException(ErrorKind.CANCELLED, "The query was cancelled: its reader was interrupted");
            cancel(reason);
            return reason;
        }

        void moveTo(Seat next) {
            seat = next;
            SheafException reason = cancellation;
            if (reason != null) {
                next.wave().stop(next.number(), reason);
            }
        }

        @Override
        public void cancel(SheafException reason) {
            synchronized (Execution.this) {
                if (cancellation == null) {
                    cancellation = reason;
                    moveTo(seat);
                }
            }
        }

        @Override
        public void close() {
            synchronized (Execution.this) {
                if (cancellation == null) {
                    cancel(new SheafException(ErrorKind.CANCELLED, "The result is closed"));
                }
            }
        }
    }
}
