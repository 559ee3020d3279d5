package dev.sheaf.iceberg.folder;

import dev.sheaf.logical.catalog.QualifiedName;
import java.nio.channels.FileLock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the processes that commit to a name take turns, so that none writes metadata in vain or is overtaken for ever.
 * Each name has a byte of the {@link LockFile}. Thread-safe.
 */
final class Turns {
    /** The bytes from here on are not its own. */
    static final long END = 1L << Integer.SIZE;

    private final LockFile file;
    private final Map<Long, Thread> holders = new ConcurrentHashMap<>();

    Turns(LockFile file) {
        this.file = file;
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
        FileLock lock = file.lock(() -> position);
        holders.put(position, Thread.currentThread());
        return lock;
    }

    private void release(FileLock lock) {
        holders.remove(lock.position());
        LockFile.release(lock);
    }
}
