package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One run of a physical plan. Its queries proceed together, and may belong to different clients: their results can be
 * read in any order or not at all, and each is stopped by itself. It ends when all its results are closed. Thread-safe.
 *
 * <p>A query that fails through no clear fault of its own runs again when its result is next read. After a failure of
 * shared work it runs alone. After running out of memory it waits for room, and then runs in a {@link Wave} of at most
 * half the size, with others that ran out too. So a batch shares as much as fits, and a query fails for want of memory
 * only if it does not fit by itself.
 */
public final class Execution implements AutoCloseable {
    /** Memory counts as free while less than one part in this many is in use. */
    private static final int NEARLY_FREE_PARTS = 8;

    private final PhysicalPlan plan;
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

    /** Held while a wave is chosen and planned, so that two readers do not start two at once. */
    private final Lock nextWave = new ReentrantLock();

    private int openStreams;

    private Execution(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        this.plan = plan;
        this.pool = pool;
        this.account = budget.account();
        this.disk = disk;
    }

    public static Execution start(PhysicalPlan plan, WorkerPool pool, MemoryBudget budget, SpillSpace disk) {
        var execution = new Execution(plan, pool, budget, disk);
        try {
            execution.startFirstWave();
        } catch (RuntimeException | Error e) {
            execution.account.close();
            throw e;
        }
        return execution;
    }

    private synchronized void startFirstWave() {
        var wave = new Wave(plan, pool, account, disk, this::partEnded);
        for (int root = 0; root < wave.size(); root++) {
            Attempt first = Attempt.of(wave, root);
            attempts.add(new CopyOnWriteArrayList<>(List.of(first)));
            open(root, first);
        }
        launch(wave);
    }

    private QueryStream open(int root, Attempt attempt) {
        boolean isRepeatable = RowOrder.isRepeatable(plan.roots().get(root), plan);
        var stream = new QueryStream(this, root, plan.roots().get(root).types(), isRepeatable, attempt);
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
        Attempt attempt = openStreams == 0 ? null : attempts.get(root).getLast().attach();
        return attempt == null ? null : open(root, attempt);
    }

    /** Whether it holds a worker or waits for one. If not, its queries have all finished or paused. */
    public boolean isRunnable() {
        return waves.stream().anyMatch(wave -> wave.tasks().isActive());
    }

    /** The {@link System#nanoTime} at which a query made its last row or stopped, however few of its rows were read. */
    public OptionalLong finishedAt(int root) {
        Attempt last = attempts.get(root).getLast();
        return last.wave().result(last.number()).finishedAt();
    }

    /** What the scans that feed a query have counted so far, in all the waves that it ran in. */
    public ScanTotal scanTotal(int root, String counter) {
        return attempts.get(root).stream()
                .map(attempt -> attempt.wave().scanTotal(attempt.number(), counter))
                .reduce(ScanTotal.ZERO, ScanTotal::plus);
    }

    /** The most memory that its queries have held together. */
    public long peakMemory() {
        return account.peak();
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
        for (int i = 0; i < streams.size(); i++) {
            streams.get(i).close();
        }
        awaitWaves(null);
    }

    /** The last result to close waits for the workers, but not for one that is stuck in another query's code. */
    void closed(QueryStream stream) {
        synchronized (this) {
            if (--openStreams > 0) {
                return;
            }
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

    boolean isBatch() {
        return plan.roots().size() > 1;
    }

    /** Says that a query can no longer start again, and so should not be the one to give way when memory is short. */
    void noteDelivery() {
        account.noteDelivery();
        if (isBatch()) {
            account.beforeRefusal(this::stopThoseThatCanRunAgain);
        }
    }

    /**
     * A refusal falls on whoever asks next, which may be a query that has delivered rows. So while there is one, all that
     * can run again take the refusal instead. If the caller works for one of them, a checkpoint ends its wait.
     */
    private boolean stopThoseThatCanRunAgain(SheafException refusal) {
        if (streams.stream().noneMatch(QueryStream::cannotStartAgain)) {
            return false;
        }
        for (QueryStream stream : streams) {
            Attempt attempt = stream.attempt();
            if (attempt.reader().isUnreadAndUnfinished() && attempt.wave().canRunAlone(attempt.number())) {
                attempt.stopIfUnread(refusal);
            }
        }
        while (waves.stream().anyMatch(wave -> wave.scheduler().isUnwinding())) {
            Monitors.pause();
        }
        Checkpoint.pass();
        return true;
    }

    /** Returns true, when there is room again, if {@code failed} was refused memory only so that other executions could go on. */
    boolean awaitSecondChance(Wave failed) {
        while (failed.scheduler().isBusy()) {
            Monitors.pause();
        }
        return account.awaitSecondChance();
    }

    /** Returns false if the query cannot run again. */
    boolean runAlone(QueryStream stream, Attempt from) {
        return tryStart(List.of(stream), from.wave());
    }

    /** Waits for room, and returns true once {@code stream} has a new attempt, or false if it cannot run again. */
    boolean runInLaterWave(QueryStream stream, Attempt failed) {
        while (stream.attempt().equals(failed)) {
            if (nextWave.tryLock()) {
                try {
                    if (stream.attempt().equals(failed) && hasRoomAfter(failed.wave())) {
                        return startWaveAfter(failed.wave(), stream);
                    }
                } finally {
                    nextWave.unlock();
                }
            }
            Monitors.pause();
        }
        return true;
    }

    /**
     * Whether all have finished or paused. The first wave may hold long queries that need little memory, and those are
     * waited for only before a last try.
     */
    private boolean hasRoomAfter(Wave failed) {
        boolean ignoresFirst = failed.size() > 1 && isMemoryNearlyFree();
        return waves.stream()
                .skip(ignoresFirst ? 1 : 0)
                .noneMatch(wave -> wave.scheduler().isBusy());
    }

    private boolean isMemoryNearlyFree() {
        return account.budget().used() < account.budget().limit() / NEARLY_FREE_PARTS;
    }

    private boolean startWaveAfter(Wave failed, QueryStream first) {
        if (failed.size() == 1 && !isMemoryNearlyFree()) {
            vacateMemory();
        }
        List<QueryStream> members = membersAfter(failed, first);
        return tryStart(members, failed) || (members.size() > 1 && tryStart(List.of(first), failed));
    }

    /** Frees what paused queries hold, in a bounded time and without waiting for any of their clients. */
    private void vacateMemory() {
        waves.forEach(Wave::runOn);
        awaitLull();
        SheafException reason = Failures.cancelled("The query made way for another of its batch");
        for (QueryStream stream : streams) {
            Attempt attempt = stream.attempt();
            if (attempt.reader().isUnawaitedAndUnfinished() && attempt.wave().canRunAlone(attempt.number())) {
                attempt.evictIfNotBegun(reason);
            }
        }
        awaitLull();
        waves.forEach(Wave::spillUnreadRows);
    }

    private void awaitLull() {
        while (waves.stream().anyMatch(wave -> wave.scheduler().isBusy())) {
            Monitors.pause();
        }
    }

    /** {@code first}, and the queries after it that ran out of memory in the same wave, up to half of that wave. */
    private List<QueryStream> membersAfter(Wave failed, QueryStream first) {
        var byRoot = new LinkedHashMap<Integer, QueryStream>();
        byRoot.put(first.root(), first);
        for (int i = 1; i < streams.size() && byRoot.size() < failed.size() / 2; i++) {
            QueryStream stream = streams.get((first.root() + i) % streams.size());
            if (stream.awaitsWaveAfter(failed)) {
                byRoot.putIfAbsent(stream.root(), stream);
            }
        }
        return List.copyOf(byRoot.values());
    }

    /** Returns false if the queries cannot run again. */
    private boolean tryStart(List<QueryStream> members, Wave from) {
        PhysicalPlan part =
                plan.part().apply(members.stream().map(QueryStream::root).toList());
        if (part == null) {
            return false;
        }
        SheafException reason = Failures.cancelled("The query runs in another wave");
        synchronized (this) {
            if (openStreams == 0) {
                return true;
            }
            var wave = new Wave(part, pool, account, disk, this::partEnded);
            var next = new Attempt[members.size()];
            for (int number = 0; number < next.length; number++) {
                next[number] = Attempt.of(wave, number);
                attempts.get(members.get(number).root()).add(next[number]);
            }
            launch(wave);
            for (int number = 0; number < next.length; number++) {
                members.get(number).move(from, next[number], reason);
            }
        }
        return true;
    }
}
