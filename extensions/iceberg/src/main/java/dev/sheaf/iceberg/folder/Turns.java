package dev.sheaf.iceberg.folder;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the processes that commit to a name take turns, so that none writes metadata in vain or is overtaken for ever.
 * Each name has a byte of an empty file, whose lock the system frees if its holder dies. Thread-safe.
 */
final class Turns implements AutoCloseable {
    private static final String NAME = "catalog.lock";
    private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    private final Path path;
    private final FileChannel file;
    private final Map<Long, Thread> holders = new ConcurrentHashMap<>();

    Turns(Path folder) throws IOException {
        path = folder.resolve(NAME);
        file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /** The bytes are taken in their order, so that no two holders deadlock. */
    <T extends @Nullable Object> T holding(Collection<QualifiedName> names, Supplier<T> work) {
        List<Long> wanted = names.stream()
                .map(name -> Integer.toUnsignedLong(
                        name.toString().toLowerCase(Locale.ROOT).hashCode()))
                .filter(position -> !Thread.currentThread().equals(holders.get(position)))
                .distinct()
                .sorted()
                .toList();
        var held = new ArrayList<FileLock>();
        try {
            wanted.forEach(position -> held.add(take(position)));
            return work.get();
        } finally {
            held.forEach(this::release);
        }
    }

    private FileLock take(long position) {
        while (true) {
            try {
                FileLock lock = file.tryLock(position, 1, false);
                if (lock != null) {
                    holders.put(position, Thread.currentThread());
                    return lock;
                }
            } catch (OverlappingFileLockException _) {
                // Another thread of this JVM has it.
            } catch (IOException e) {
                throw FileErrors.of("Cannot lock " + path, e);
            }
            Checkpoint.pass();
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private void release(FileLock lock) {
        holders.remove(lock.position());
        try {
            lock.release();
        } catch (IOException _) {
            // The database has closed, which freed it. A commit that is done must not seem to have failed.
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw FileErrors.of("Cannot close " + path, e);
        }
    }
}
