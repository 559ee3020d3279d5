package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file. Whatever is read through equal versions has the same bytes, so a version can key any cache.
 *
 * @param changed when anything about the file last changed, its name and permissions included. Unlike {@code modified},
 *     no program can set it back
 * @param identity tells a file from another that was moved into its place
 * @param remote null for a local file
 */
public record StoredFile(
        String path,
        long size,
        Instant modified,
        Instant changed,
        String identity,
        @Nullable RemoteObject remote) {
    /** Whether each read is a request over the network. */
    public boolean isRemote() {
        return remote != null;
    }

    /** Whether it is remote, and is not downloaded whole for want of a server that sends ranges. */
    public boolean isReadByRequests() {
        return remote != null && remote.entry().hasRanges();
    }

    /** The error for a file that cannot be read, because of {@code reason}. */
    public SheafException error(ErrorKind kind, String reason, @Nullable Throwable cause) {
        return new SheafException(kind, "Cannot read '" + path + "': " + reason, cause);
    }

    public SheafException error(String reason) {
        return error(ErrorKind.FILE, reason, null);
    }
}
