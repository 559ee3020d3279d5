package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import java.util.Optional;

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

    /** The file at exactly this path, if there is one. No character is a wildcard, and no log is minded. */
    Optional<StoredFile> find(String path);

    /** As {@link #find}, but a missing file is an error. */
    default StoredFile require(String path) {
        return find(path)
                .orElseThrow(() -> new SheafException(ErrorKind.FILE, "Cannot read '" + path + "': no such file"));
    }

    /** The sorted names of what a folder directly holds, hidden ones too, or none if it is no folder. */
    List<String> names(String folder);

    /** As {@link #open}, for a file that is never written again under its name, and so can be read at once. */
    default FileInput openWrittenOnce(StoredFile file) {
        return open(file);
    }
}
