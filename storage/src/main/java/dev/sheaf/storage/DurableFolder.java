package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** A folder that gains files over time, and whose entries survive a crash. Thread-safe. */
public final class DurableFolder {
    /** A writer that is at work touches its draft far more often. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private final Supplier<AllowedPaths> allowed;
    private final Path path;

    private DurableFolder(Path path, Supplier<AllowedPaths> allowed) {
        this.allowed = allowed;
        this.path = path;
    }

    /** Makes the folder, and those above it, if they are missing. */
    public static DurableFolder open(String location, Supplier<AllowedPaths> allowed) {
        if (location.isEmpty() || Url.isUrl(location)) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "Cannot use '" + Url.shown(location) + "': it must be a local folder");
        }
        try {
            Path path = allowed.get().require(Path.of(location).toAbsolutePath());
            new TableLogs().requireNone(path);
            Folders.createDurably(path);
            return new DurableFolder(path, allowed);
        } catch (IOException e) {
            throw FileErrors.of("Cannot use '" + location + "' as a folder", e);
        } catch (InvalidPathException e) {
            throw new SheafException(ErrorKind.FILE, "Cannot use '" + location + "': " + e.getReason(), e);
        }
    }

    /** Whether it is a folder, with no file in or below it that a table would read. */
    static boolean isEmpty(String location, AllowedPaths allowed) {
        try {
            return exists(location, allowed)
                    && new FileSearch(allowed).find(location).isEmpty();
        } catch (IOException e) {
            throw FileErrors.of("Cannot read '" + location + "'", e);
        }
    }

    /** False also for what is no local path, or is not allowed. Whoever then opens it gives the reason. */
    static boolean exists(String location, AllowedPaths allowed) {
        try {
            return Files.isDirectory(allowed.require(Path.of(location).toAbsolutePath()));
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }

    public String location() {
        return path.toString();
    }

    public LocalStorage storage() {
        return new LocalStorage(allowed);
    }

    public String resolve(String name) {
        return path.resolve(name).toString();
    }

    /** The files in and below it whose names end in {@code extension}, which may be none. See {@link Storage#list}. */
    public List<StoredFile> list(String extension) {
        try {
            if (!Files.isDirectory(allowed.get().require(path))) {
                throw new NoSuchFileException(path.toString());
            }
            return storage().listIfAny(location()).stream()
                    .filter(file -> file.path().toLowerCase(Locale.ROOT).endsWith(extension))
                    .toList();
        } catch (IOException e) {
            throw FileErrors.of("Cannot read '" + path + "'", e);
        }
    }

    public StoredFile version(String file) {
        return storage().list(file).getFirst();
    }

    /** Puts on the disk that {@code file} has been moved into the folder. If that fails, it takes the file out again. */
    public void confirm(String location) {
        Path file = Path.of(location);
        try {
            Folders.force(path);
        } catch (IOException e) {
            try {
                Files.deleteIfExists(file);
            } catch (IOException other) {
                e.addSuppressed(other);
            }
            throw PendingFile.failure(file, e);
        }
    }

    /** It is gone for good once the folder is {@linkplain #force forced}. */
    public void remove(String file) {
        try {
            Files.deleteIfExists(allowed.get().require(Path.of(file)));
        } catch (IOException e) {
            throw FileErrors.of("Cannot remove '" + file + "'", e);
        }
    }

    /** Puts the folder's entries on the disk. */
    public void force() {
        try {
            Folders.force(path);
        } catch (IOException e) {
            throw FileErrors.of("Cannot write '" + path + "'", e);
        }
    }

    /**
     * Removes what killed writers have left. Should one only have stalled, in any process, it fails to publish its draft, and so
     * has promised nothing.
     */
    public void removeAbandonedDrafts() {
        Instant limit = Instant.now().minus(ABANDONED_AFTER);
        try {
            for (Path entry : Folders.entries(path)) {
                if (PendingFile.isDraft(entry)
                        && Files.getLastModifiedTime(entry).toInstant().isBefore(limit)) {
                    Files.deleteIfExists(entry);
                }
            }
        } catch (IOException _) {
            // Readers pass over drafts, so a folder that cannot be changed still opens.
        }
    }
}
