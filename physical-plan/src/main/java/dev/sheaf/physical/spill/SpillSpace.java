package dev.sheaf.physical.spill;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.storage.TempFolder;

/** The disk that the queries of one session may fill together. Thread-safe. */
public final class SpillSpace {
    private TempFolder directory;
    private long limit;
    private long used;
    private boolean swept;

    public SpillSpace(TempFolder directory, long limit) {
        this.directory = directory;
        this.limit = limit;
    }

    /** Files that exist stay where they are. */
    public synchronized void configure(TempFolder newDirectory, long newLimit) {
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

    /** Where the next file is to go. */
    synchronized TempFolder directory() {
        if (!swept) {
            swept = true;
            directory.removeLeftovers();
        }
        return directory;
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
