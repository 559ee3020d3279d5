package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** A folder that gains files over time, and whose entries survive a crash. Thread-safe. */
public final class DurableFolder {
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

    public String resolve(String name) {
        return path.resolve(name).toString();
    }

    /** The files in and below it whose names end in {@code extension}, which may be none. See {@link Storage#list}. */
    public List<StoredFile> list(String extension) {
        try {
            if (!Files.isDirectory(allowed.get().require(path))) {
                throw new NoSuchFileException(path.toString());
            }
            return new FileSearch(allowed.get())
                    .find(path.toString()).stream()
                            .filter(file ->
                                    file.toString().toLowerCase(Locale.ROOT).endsWith(extension))
                            .map(file -> version(file.toString()))
                            .toList();
        } catch (IOException e) {
            throw FileErrors.of("Cannot read '" + path + "'", e);
        }
    }

    public StoredFile version(String file) {
        return new LocalStorage(allowed).list(file).getFirst();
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
}
