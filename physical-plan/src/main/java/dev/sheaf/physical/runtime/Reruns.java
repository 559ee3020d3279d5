package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Decides when, and with which others, a query of an execution runs again. Thread-safe.
 *
 * <p>After a failure of shared work it runs alone, at once. After running out of memory it waits for room, and then runs
 * in a {@link Wave} of at most half the size, with others that ran out too. So a batch shares as much as fits, and a query
 * fails for want of memory only if it does not fit by itself. No wait here depends on a client's reading.
 */
final class Reruns {
    /** Memory counts as free while less than one part in this many is in use. */
    private static final int NEARLY_FREE_PARTS = 8;

    private final boolean isBatch;
    private final MemoryAccount account;
    private final List<Wave> waves;
    private final List<QueryStream> streams;
    private final Starter starter;

    /** Held while a wave is chosen and planned, so that two readers do not start two at once. */
    private final Lock nextWave = new ReentrantLock();

    @FunctionalInterface
    interface Starter {
        /** Moves queries out of {@code from} into a new wave. Returns false if they cannot run again. */
        boolean tryStart(List<QueryStream> members, Wave from);
    }

    /** The lists are the execution's own, which it goes on adding to. */
    Reruns(boolean isBatch, MemoryAccount account, List<Wave> waves, List<QueryStream> streams, Starter starter) {
        this.isBatch = isBatch;
        this.account = account;
        this.waves = waves;
        this.streams = streams;
        this.starter = starter;
    }

    /** Whether its queries may have crowded each other out. */
    boolean isBatch() {
        return isBatch;
    }

    /** Says that a query can no longer start again, and so should not be the one to give way when memory is short. */
    void noteDelivery() {
        account.noteDelivery();
        if (isBatch) {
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
        return starter.tryStart(List.of(stream), from.wave());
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
        return starter.tryStart(members, failed) || (members.size() > 1 && starter.tryStart(List.of(first), failed));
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
}
