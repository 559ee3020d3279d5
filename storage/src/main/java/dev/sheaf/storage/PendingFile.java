package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** A file that is written under a hidden name beside its target, and takes the target's place in one step. */
public final class PendingFile {
    private final Path target;
    private final Path draft;

    public PendingFile(Path target) {
        if (Files.isDirectory(target)) {
            throw new SheafException(ErrorKind.FILE, "Cannot write " + target + ": it is a folder");
        }
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            // The rename would put a file in the place of a device or a pipe.
            throw new SheafException(ErrorKind.FILE, "Cannot write " + target + ": it is not a regular file");
        }
        this.target = target;
        this.draft = hiddenSibling(target);
    }

    /** A new name beside the target, which readers of the folder pass over. */
    public static Path hiddenSibling(Path target) {
        return target.resolveSibling(".sheaf-" + UUID.randomUUID() + ".tmp");
    }

    public Path draft() {
        return draft;
    }

    /** The bytes reach the disk first, or a crash could leave the target's name on an unfinished file. */
    public void publish() throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    public void discard() throws IOException {
        Files.deleteIfExists(draft);
    }

    public SheafException failure(IOException cause) {
        return failure(target, cause);
    }

    public static SheafException failure(Path target, IOException cause) {
        String reason = cause instanceof NoSuchFileException ? "its folder does not exist" : FileErrors.reason(cause);
        return new SheafException(ErrorKind.FILE, "Cannot write " + target + ": " + reason, cause);
    }
}
