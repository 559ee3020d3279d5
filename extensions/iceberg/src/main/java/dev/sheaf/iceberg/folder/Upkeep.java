package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.iceberg.commit.FileMerger;
import dev.sheaf.iceberg.commit.MergePolicy;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Merges a folder's small files and removes what has expired, when a statement says so or else on a thread of its own.
 * Every process that has the folder open does, and none relies on another. Thread-safe.
 *
 * <p>The thread merges the tables that this process has written. When a sweep is due, the first process to notice does it,
 * for all tables. A failure there is dropped, since the work comes up again, and OPTIMIZE and VACUUM report the same.
 */
final class Upkeep {
    private static final Duration IDLE_WAIT = Duration.ofMinutes(1);
    private static final Duration SWEEP_WAIT = Duration.ofSeconds(1);
    private static final Duration LEAST_REST = Duration.ofMillis(100);
    static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(10);

    /** How long closing and VACUUM wait: the one for the thread, the other for readers. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** After work, the thread rests this many times as long. After a sweep, so do all sweeps. */
    private static final int REST_PER_WORK = 3;

    private static final int REST_PER_SWEEP = 50;

    private final DatabaseFolder folder;
    private final DurableCatalog.Host host;
    private final Thread thread =
            Thread.ofPlatform().name("sheaf-upkeep").daemon().unstarted(this::run);
    private final Set<QualifiedName> written = ConcurrentHashMap.newKeySet();
    private final Semaphore wakeUps = new Semaphore(0);
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile boolean isCancelled;

    /** The thread's, while it waits for readers. */
    private @Nullable Sweep sweep;

    Upkeep(DatabaseFolder folder) {
        this.folder = folder;
        this.host = folder.warehouse().host();
    }

    void start() {
        thread.start();
    }

    /** What the opening itself commits does not count, so that a look at a folder expires nothing. */
    void noteCommit(Collection<QualifiedName> names) {
        if (thread.isAlive() && !Thread.currentThread().equals(thread) && written.addAll(names)) {
            wakeUps.release();
        }
    }

    void carryOut(Statement.Upkeep command) {
        switch (command) {
            case Statement.Optimize(QualifiedName table) -> new FileMerger(folder, MergePolicy.THOROUGH).merge(table);
            case Statement.Vacuum(QualifiedName target, Duration retention) -> vacuum(target, retention);
            case Statement.Retain(QualifiedName _, Duration retention) ->
                folder.file().writer().execute("UPDATE sheaf_upkeep SET retention_ms = ?", retention.toMillis());
        }
    }

    private void vacuum(QualifiedName target, Duration retention) {
        var expiry = new Expiry(
                folder, retention.isZero() ? Long.MAX_VALUE : host.clock().millis() - retention.toMillis());
        try {
            if (target.isSchema()) {
                expiry.expireDroppedTables();
            }
            (target.isSchema() ? tables() : List.of(target)).forEach(name -> expire(name, expiry));
        } finally {
            // Also if the disk is too full for new metadata, since this makes room.
            sweepNow();
        }
    }

    /** What a reader still needs is left to the thread. */
    private void sweepNow() {
        var now = new Sweep(folder);
        long waited = 0;
        while (!now.advance()) {
            waited += POLL_NANOS;
            if (waited > PATIENCE.toNanos()) {
                folder.file().writer().execute("UPDATE sheaf_upkeep SET next_sweep_ms = 0");
                wakeUps.release();
                return;
            }
            Checkpoint.pass();
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private List<QualifiedName> tables() {
        return folder.latest().entries().stream()
                .filter(StoredTable.class::isInstance)
                .map(CatalogEntry::name)
                .toList();
    }

    /** Whether it can be read, and Sheaf made it. Another engine looks after its own. */
    private boolean isOwn(QualifiedName name) {
        return folder.pinned(() -> folder.latest().get(name) instanceof StoredTable table
                && table.readableDefinition().isPresent()
                && folder.locations().isOwnTable(table.metadata().location()));
    }

    /** A process that ends right after its commit still does one round, so a folder that only such ones write is kept too. */
    private void run() {
        try {
            while (stopping.getCount() > 0 || !written.isEmpty()) {
                var _ = wakeUps.tryAcquire((sweep == null ? IDLE_WAIT : SWEEP_WAIT).toNanos(), TimeUnit.NANOSECONDS);
                wakeUps.drainPermits();
                if (stopping.getCount() == 0 && written.isEmpty()) {
                    return;
                }
                long start = System.nanoTime();
                for (QualifiedName name : List.copyOf(written)) {
                    written.remove(name);
                    quietly(() -> merge(name));
                }
                quietly(this::sweepIfDue);
                long rest = Math.max(LEAST_REST.toNanos(), REST_PER_WORK * (System.nanoTime() - start));
                if (stopping.await(rest, TimeUnit.NANOSECONDS)) {
                    wakeUps.release();
                }
            }
        } catch (InterruptedException _) {
            // The application is ending its threads.
        }
    }

    private void merge(QualifiedName name) {
        if (isOwn(name)) {
            new FileMerger(folder, MergePolicy.unasked(host.budget())).merge(name);
        }
    }

    private void sweepIfDue() {
        long start = System.nanoTime();
        Sweep current = sweep;
        // One that fails is not taken up again.
        sweep = null;
        if (current == null && claimSweep()) {
            long retention = folder.file()
                    .reader()
                    .query("SELECT retention_ms FROM sheaf_upkeep", row -> row.getLong(1))
                    .getFirst();
            var expiry = new Expiry(folder, host.clock().millis() - retention);
            for (QualifiedName name : tables()) {
                quietly(() -> merge(name));
                quietly(() -> expire(name, expiry));
            }
            quietly(expiry::expireDroppedTables);
            current = new Sweep(folder);
        }
        if (current != null && !current.advance()) {
            sweep = current;
        } else if (current != null) {
            long rest = TimeUnit.NANOSECONDS.toMillis(REST_PER_SWEEP * (System.nanoTime() - start));
            folder.file()
                    .writer()
                    .execute(
                            "UPDATE sheaf_upkeep SET next_sweep_ms = max(next_sweep_ms, ?)",
                            host.clock().millis() + rest);
        }
    }

    private void expire(QualifiedName name, Expiry expiry) {
        if (isOwn(name)) {
            var _ = folder.pinned(() -> {
                expiry.expireSnapshots(name);
                return true;
            });
        }
    }

    /** A time more than a day ahead was set by a clock that was wrong. */
    private boolean claimSweep() {
        long now = host.clock().millis();
        String isDue = "next_sweep_ms NOT BETWEEN ?1 + 1 AND ?1 + "
                + Duration.ofDays(1).toMillis();
        return !folder.file()
                        .reader()
                        .query("SELECT 1 FROM sheaf_upkeep WHERE " + isDue, _ -> true, now)
                        .isEmpty()
                && !folder.file()
                        .writer()
                        .query(
                                "UPDATE sheaf_upkeep SET next_sweep_ms = ?2 WHERE " + isDue + " RETURNING 1",
                                _ -> true,
                                now,
                                now + BETWEEN_SWEEPS.toMillis())
                        .isEmpty();
    }

    private void quietly(Runnable work) {
        try {
            var _ = Failures.guard(this::checkCancelled, () -> {
                Checkpoint.pass();
                work.run();
                return true;
            });
        } catch (SheafException e) {
            System.getLogger(Upkeep.class.getName()).log(System.Logger.Level.DEBUG, "Upkeep is put off", e);
        }
    }

    private void checkCancelled() {
        if (isCancelled) {
            throw new SheafException(ErrorKind.CANCELLED, "The database is closed");
        }
    }

    /** It may be called again. */
    void stop() {
        stopping.countDown();
        wakeUps.release();
        if (thread.isAlive() && !hasEndedWithin(PATIENCE)) {
            isCancelled = true;
            var _ = hasEndedWithin(IDLE_WAIT);
        }
    }

    private boolean hasEndedWithin(Duration limit) {
        try {
            return thread.join(limit);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
