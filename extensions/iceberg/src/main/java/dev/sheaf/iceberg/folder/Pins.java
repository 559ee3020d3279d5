package dev.sheaf.iceberg.folder;

import java.nio.channels.FileLock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells a {@link Sweep} whether any statement or transaction that began before some moment is still running, in any
 * process. Thread-safe.
 *
 * <p>The catalog counts epochs. Before it reads the catalog, a statement pins the last epoch that its process knows of, by
 * locking one of that epoch's bytes in the {@link LockFile}. So once the catalog has reached an epoch and no earlier one is
 * pinned, whoever runs has seen the catalog as it was then, or later. An idle process pins nothing.
 */
final class Pins implements AutoCloseable {
    /** Each opening of the folder takes a byte of its own, since a JVM cannot lock one twice. */
    private static final int BYTES_PER_EPOCH = 1 << 16;

    private final LockFile file;
    private final Map<Long, Pinned> pinned = new HashMap<>();

    private record Pinned(FileLock lock, int holders) {}

    Pins(LockFile file) {
        this.file = file;
    }

    /** Run the result once. */
    synchronized Runnable pin(long epoch) {
        pinned.compute(
                epoch,
                (_, held) -> held == null ? new Pinned(lock(epoch), 1) : new Pinned(held.lock, held.holders + 1));
        return () -> unpin(epoch);
    }

    private FileLock lock(long epoch) {
        return file.lock(() -> Turns.END
                + epoch * BYTES_PER_EPOCH
                + ThreadLocalRandom.current().nextInt(BYTES_PER_EPOCH));
    }

    private synchronized void unpin(long epoch) {
        pinned.computeIfPresent(epoch, (_, held) -> {
            if (held.holders > 1) {
                return new Pinned(held.lock, held.holders - 1);
            }
            LockFile.release(held.lock);
            return null;
        });
    }

    boolean areAnyBefore(long epoch) {
        FileLock all = file.tryLock(Turns.END, epoch * BYTES_PER_EPOCH);
        if (all != null) {
            LockFile.release(all);
        }
        return all == null;
    }

    @Override
    public synchronized void close() {
        pinned.values().forEach(held -> LockFile.release(held.lock));
        pinned.clear();
    }
}
