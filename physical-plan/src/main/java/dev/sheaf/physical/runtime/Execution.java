package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One run of a physical plan. Its queries proceed together, and may belong to different clients: their results can be
 * read in any order or not at all, and each is stopped by itself. It ends when all its results are closed. Thread-safe.
 *
 * <p>All start in one {@link Wave}. One that fails through no clear fault of its own {@linkplain Reruns runs again} in another,
 * when its result is next read.
 */
public final class Execution implements AutoCloseable {
    private final PhysicalPlan plan;
    private final Replanner replanner;
    private final WorkerPool pool;
    private final MemoryAccount account;
    private final SpillSpace disk;
    private final List<Wave> waves = new CopyOnWriteArrayList<>();

    /** One for each root, and after those the attached ones. */
    private final List<QueryStream> streams = new CopyOnWriteArrayList<>();

    /** For each root, where it has run. */
    private final List<List<Attempt>> attempts = new ArrayList<>();

    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    /** The waves that have not ended, and one more while a result is open. */
    private final AtomicInteger unended = new AtomicInteger(1);

    private final Reruns reruns;
    private int openStreams;
    private boolean isClosed;

    private Execution(PhysicalPlan plan, Replanner replanner, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        this.plan = plan;
        this.replanner = replanner;
        this.pool = pool;
        this.account = budget.account();
        this.disk = disk;
        this.reruns = new Reruns(plan.roots().size() > 1, account, waves, streams, this::tryStart);
    }

    public static Execution start(
            PhysicalPlan plan, Replanner replanner, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        var execution = new Execution(plan, replanner, pool, budget, disk);
        try {
            execution.startFirstWave();
        } catch (RuntimeException | Error e) {
            execution.account.close();
            throw e;
        }
        return execution;
    }

    private synchronized void startFirstWave() {
        var wave = new Wave(plan, replanner, pool, account, disk, this::partEnded);
        for (int root = 0; root < wave.size(); root++) {
            Attempt first = Attempt.of(wave, root);
            attempts.add(new CopyOnWriteArrayList<>(List.of(first)));
            open(root, first);
        }
        launch(wave);
    }

    private QueryStream open(int root, Attempt attempt) {
        boolean isRepeatable = ResultOrder.isRepeatable(plan.roots().get(root), plan);
        var stream = new QueryStream(root, plan.roots().get(root).types(), isRepeatable, attempt, reruns, this::closed);
        streams.add(stream);
        openStreams++;
        return stream;
    }

    private void launch(Wave wave) {
        waves.add(wave);
        unended.incrementAndGet();
        wave.start();
    }

    public ResultStream result(int root) {
        return streams.get(root);
    }

    /**
     * One more result of the same query, which is read and stopped by itself. The query stops when the last one leaves.
     *
     * @return null if the query has delivered a row, or has stopped
     */
    public synchronized @Nullable ResultStream attach(int root) {
        Attempt attempt = isClosed ? null : attempts.get(root).getLast().attach();
        return attempt == null ? null : open(root, attempt);
    }

    /** Whether it holds a worker or waits for one. If not, its queries have all finished or paused. */
    public boolean isRunnable() {
        return waves.stream().anyMatch(wave -> wave.tasks().isActive());
    }

    /** The {@link System#nanoTime} at which a query made its last row or stopped, however few of its rows were read. */
    public OptionalLong finishedAt(int root) {
        return attempts.get(root).getLast().result().finishedAt();
    }

    /** What the scans that feed a query have counted so far, in all the waves that it ran in. */
    public ScanTotal scanTotal(int root, String counter) {
        return attempts.get(root).stream()
                .map(attempt -> attempt.wave().scanTotal(attempt.number(), counter))
                .reduce(ScanTotal.ZERO, ScanTotal::plus);
    }

    /** From 0 to 1, for the first wave. It never falls. */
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

    /** Runs {@code action}, which must be brief, once all results are closed and all workers have left. */
    public void whenEnded(Runnable action) {
        var _ = ended.thenRun(action);
    }

    private void partEnded() {
        if (unended.decrementAndGet() == 0) {
            account.close();
            ended.complete(null);
        }
    }

    /** Stops every query, and returns when every worker has left and all memory is given back. */
    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
        }
        for (int i = 0; i < streams.size(); i++) {
            streams.get(i).close();
        }
        awaitWaves(null);
    }

    /** The last result to close waits for the workers, but not for one that is stuck in another query's code. */
    private void closed(QueryStream stream) {
        synchronized (this) {
            if (--openStreams > 0) {
                return;
            }
            isClosed = true;
        }
        partEnded();
        awaitWaves(stream.attempt());
    }

    /** Like all that closing does, it allocates nothing. */
    private void awaitWaves(@Nullable Attempt own) {
        for (int i = 0; i < waves.size(); i++) {
            Wave wave = waves.get(i);
            wave.tasks().drain();
            wave.scheduler().awaitEnd(own != null, own != null && own.wave().equals(wave) ? own.number() : -1);
        }
    }

    private boolean tryStart(List<QueryStream> members, Wave from) {
        List<Integer> roots = members.stream().map(QueryStream::root).toList();
        PhysicalPlan part = replanner.plan(roots);
        if (part == null) {
            return false;
        }
        SheafException reason = Failures.cancelled("The query runs in another wave");
        synchronized (this) {
            if (isClosed) {
                return true;
            }
            var wave = new Wave(part, replanner.within(roots), pool, account, disk, this::partEnded);
            var next = new Attempt[members.size()];
            for (int number = 0; number < next.length; number++) {
                next[number] = Attempt.of(wave, number);
            }
            launch(wave);
            for (int number = 0; number < next.length; number++) {
                members.get(number).move(from, next[number], reason);
            }
            for (int number = 0; number < next.length; number++) {
                attempts.get(members.get(number).root()).add(next[number]);
            }
        }
        return true;
    }
}
