package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells the versions of a local file apart without reading it.
 *
 * <p>Any program can set a modification time back, but none the time of the inode's last change. That leaves two writes
 * within one tick of the file system's clock, which get the same times. So a version is not read until its tick is
 * over: what is read then is the last that the version will ever hold, and any later write makes a new one.
 */
final class LocalVersions {
    /** The longest tick, which is FAT's. It is assumed wherever a time has no fraction of a second. */
    static final Duration COARSE_TICK = Duration.ofSeconds(2);

    /** Kernels advance the clock that stamps files at least every 10 ms, and Windows every 16. */
    private static final Duration FINE_TICK = Duration.ofMillis(20);

    private static final Duration PAUSE = Duration.ofMillis(1);
    private static final String ATTRIBUTES = "isRegularFile,size,lastModifiedTime,fileKey,";

    private LocalVersions() {}

    /** Costs one system call. */
    static StoredFile of(Path path) throws IOException {
        boolean isUnix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        String changed = isUnix ? "ctime" : "lastModifiedTime";
        Map<String, Object> attributes = Files.readAttributes(path, (isUnix ? "unix:" : "") + ATTRIBUTES + changed);
        if (!Boolean.TRUE.equals(attributes.get("isRegularFile"))) {
            throw new FileSystemException(path.toString(), null, path + " is not a regular file");
        }
        return new StoredFile(
                path.toString(),
                (Long) Objects.requireNonNull(attributes.get("size")),
                time(attributes, "lastModifiedTime"),
                time(attributes, changed),
                String.valueOf(attributes.get("fileKey")),
                null);
    }

    /** Returns at once unless the file has only just changed. A time that lies further ahead is another clock's. */
    static void awaitEndOfTick(StoredFile file) {
        Duration tick = file.changed().get(ChronoField.NANO_OF_SECOND) == 0 ? COARSE_TICK.plus(FINE_TICK) : FINE_TICK;
        while (Duration.between(file.changed(), Instant.now()).abs().compareTo(tick) < 0) {
            Checkpoint.pass();
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private static Instant time(Map<String, Object> attributes, String name) {
        return ((FileTime) Objects.requireNonNull(attributes.get(name))).toInstant();
    }
}
