package dev.sheaf.physical.spill;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.physical.metrics.Metrics;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** The disk that the queries of one session may fill together. Thread-safe. */
public final class SpillSpace {
    private static final String PREFIX = "sheaf-";
    private static final String SUFFIX = ".spill";

    private Path directory;
    private long limit;
    private long used;
    private boolean swept;

    public SpillSpace(Path directory, long limit) {
        this.directory = directory;
        this.limit = limit;
    }

    /** Files that exist stay where they are. */
    public synchronized void configure(Path newDirectory, long newLimit) {
        swept &= newDirectory.equals(directory);
        directory = newDirectory;
        limit = newLimit;
    }

    /** The total length of the files. */
    public synchronized long used() {
        return used;
    }

    /** {@code owner} is named in errors, and {@code metrics} get {@code bytes_spilled}. It makes no file until used. */
    public Spiller spiller(String owner, Metrics metrics) {
        return new Spiller(new SpillFile(this, owner), metrics);
    }

    /** A name that nobody can guess, in a folder that may not exist yet. */
    synchronized Path newPath() {
        if (!swept) {
            swept = true;
            removeLeftovers(directory);
        }
        return directory.resolve(PREFIX + UUID.randomUUID() + SUFFIX);
    }

    /**
     * A spill file loses its name as soon as it is open, so one that has a name belongs to a process that was killed in
     * between, or that no longer needs the name.
     */
    private static void removeLeftovers(Path folder) {
        String name = PREFIX + "????????-????-????-????-????????????" + SUFFIX;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, name)) {
            files.forEach(SpillSpace::removeIfPossible);
        } catch (IOException | DirectoryIteratorException _) {
            // If the folder is unusable, creating the file says so.
        }
    }

    private static void removeIfPossible(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException _) {
            // It is another user's.
        }
    }

    synchronized void take(long bytes, String owner) {
        if (bytes > limit - used) {
            throw new SheafException(
                    SqlState.DISK_FULL,
                    "Out of disk space: " + owner + " needs to spill " + bytes + " more bytes, and " + used
                            + " of the max_temp_directory_size of " + limit + " bytes are in use");
        }
        used += bytes;
    }

    synchronized void giveBack(long bytes) {
        used -= bytes;
    }
}
