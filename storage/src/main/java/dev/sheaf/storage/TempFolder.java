package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A local folder for files that only this user can read, and that outlast no database. It is made when it is needed. */
public final class TempFolder {
    public static final TempFolder DEFAULT = of(System.getProperty("java.io.tmpdir"));

    private static final String SPILL_PREFIX = "sheaf-";
    private static final String SPILL_SUFFIX = ".spill";
    private static final Set<OpenOption> SPILL_OPTIONS = Set.of(
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);

    private final Path path;

    public TempFolder(Path path) {
        this.path = path;
    }

    public static TempFolder of(String location) {
        if (Url.isUrl(location)) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "Cannot use '" + Url.shown(location) + "': it must be a local folder");
        }
        return new TempFolder(LocalPaths.parse(location, "Cannot use "));
    }

    /** The same place, as {@link AllowedPaths#require(Path)} gives it. */
    public TempFolder within(AllowedPaths allowed) throws IOException {
        return new TempFolder(allowed.require(path));
    }

    /** A new file that goes when it is closed, under a name that nobody can guess. */
    public FileChannel openSpillFile() throws IOException {
        Path file = Files.createDirectories(path).resolve(SPILL_PREFIX + UUID.randomUUID() + SPILL_SUFFIX);
        return FileChannel.open(file, SPILL_OPTIONS, Permissions.ofPrivateFile(file));
    }

    /**
     * A spill file loses its name as soon as it is open, so one that has a name belongs to a process that was killed in
     * between, or that no longer needs the name.
     */
    public void removeLeftovers() {
        String name = SPILL_PREFIX + "????????-????-????-????-????????????" + SPILL_SUFFIX;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path, name)) {
            files.forEach(TempFolder::removeIfPossible);
        } catch (IOException | DirectoryIteratorException _) {
            // If the folder is unusable, creating a file says so.
        }
    }

    Path newFile(String prefix) throws IOException {
        return Files.createTempFile(Files.createDirectories(path), prefix, ".tmp");
    }

    static void removeIfPossible(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException _) {
            // It is another user's.
        }
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof TempFolder other && path.equals(other.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
