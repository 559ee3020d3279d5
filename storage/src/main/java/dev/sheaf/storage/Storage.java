package dev.sheaf.storage;

import java.util.List;

/** Where files live. Thread-safe. Every failure is a {@code SheafException} that names the location. */
public interface Storage {
    /**
     * The files that a location stands for, sorted by path, and never none. A location is a file, a folder with all
     * that is below it, or a glob. Folders and wildcards pass over names that start with {@code _} or {@code .},
     * except for partitions. They fail on a table that a log governs, such as Delta's.
     */
    List<StoredFile> list(String location);

    /** Fails if the file is no longer the version that was listed. */
    FileInput open(StoredFile file);
}
