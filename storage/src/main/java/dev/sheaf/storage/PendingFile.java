package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** A file that is written under a hidden name beside its target, and takes the target's place in one step. */
public final class PendingFile implements FileOutput {
    /** How the names of drafts start, so that readers of their folder pass over them. */
    static final String HIDDEN_PREFIX = ".sheaf-";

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
        this.draft = target.resolveSibling(draftName());
    }

    static String draftName() {
        return HIDDEN_PREFIX + UUID.randomUUID() + ".tmp";
    }

    @Override
    public String location() {
        return target.toString();
    }

    static boolean isDraft(Path file) {
        return Folders.name(file).matches(Pattern.quote(HIDDEN_PREFIX) + "[0-9a-f-]{36}\\.tmp")
                && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
    }

    /** Creates the draft. One that is to replace a file is private until it gets that file's permissions. */
    @Override
    public OutputStream create() throws IOException {
        return Channels.newOutputStream(Files.newByteChannel(
                draft, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), Permissions.ofDraft(target)));
    }

    public Path draft() {
        return draft;
    }

    /** The bytes reach the disk first, or a crash could leave the target's name on an unfinished file. */
    @Override
    public void publish() throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
        Permissions.copy(target, draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void discard() throws IOException {
        Files.deleteIfExists(draft);
    }

    @Override
    public SheafException failure(IOException cause) {
        return failure(target, cause);
    }

    public static SheafException failure(Path target, IOException cause) {
        String reason = cause instanceof NoSuchFileException ? "its folder does not exist" : FileErrors.reason(cause);
        return new SheafException(ErrorKind.FILE, "Cannot write " + target + ": " + reason, cause);
    }
}
