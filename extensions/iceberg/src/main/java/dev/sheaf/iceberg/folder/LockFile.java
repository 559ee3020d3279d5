package dev.sheaf.iceberg.folder;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A folder's empty file, whose bytes processes lock. The system frees the locks of one that dies. Thread-safe.
 *
 * <p>POSIX also frees all of a process's locks on a file when it closes any channel to that. So all openings of a folder
 * in this JVM use one channel, and the last closes it.
 */
final class LockFile implements AutoCloseable {
    private static final String NAME = "catalog.lock";
    private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final Map<Object, LockFile> OPEN = new HashMap<>();

    private final Path path;
    private final Object identity;
    private final FileChannel channel;
    private int users;

    private LockFile(Path path, Object identity) throws IOException {
        this.path = path;
        this.identity = identity;
        this.channel = FileChannel.open(path, StandardOpenOption.WRITE);
    }

    static LockFile open(Path folder) throws IOException {
        Path path = folder.resolve(NAME);
        synchronized (OPEN) {
            try {
                Files.createFile(path);
            } catch (FileAlreadyExistsException _) {
                // As it does after the first opening.
            }
            Object identity = Objects.requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
            LockFile file = OPEN.get(identity);
            if (file == null) {
                file = new LockFile(path, identity);
                OPEN.put(identity, file);
            }
            file.users++;
            return file;
        }
    }

    /** Null if anybody has one of the bytes, in this process or another. */
    @Nullable
    FileLock tryLock(long position, long size) {
        try {
            return channel.tryLock(position, size, false);
        } catch (OverlappingFileLockException _) {
            return null;
        } catch (IOException e) {
            throw FileErrors.of("Cannot lock " + path, e);
        }
    }

    /** Tries a byte from {@code positions} until one is free. Waiting passes checkpoints. */
    FileLock lock(LongSupplier positions) {
        while (true) {
            FileLock lock = tryLock(positions.getAsLong(), 1);
            if (lock != null) {
                return lock;
            }
            Checkpoint.pass();
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    static void release(FileLock lock) {
        try {
            lock.release();
        } catch (IOException _) {
            // The database has closed, which freed it. A commit that is done must not seem to have failed.
        }
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(identity);
                try {
                    channel.close();
                } catch (IOException e) {
                    throw FileErrors.of("Cannot close " + path, e);
                }
            }
        }
    }
}
