package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file. Equal versions are taken to have the same bytes.
 *
 * @param identity tells a file from another that was moved into its place within one tick of the clock
 */
public record StoredFile(String path, long size, Instant modified, String identity) {
    /** The error for a file that cannot be read, because of {@code reason}. */
    public SheafException error(ErrorKind kind, String reason, @Nullable Throwable cause) {
        return new SheafException(kind, "Cannot read '" + path + "': " + reason, cause);
    }

    public SheafException error(String reason) {
        return error(ErrorKind.FILE, reason, null);
    }
}
