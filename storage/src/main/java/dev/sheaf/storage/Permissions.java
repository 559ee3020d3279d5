package dev.sheaf.storage;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps new output as private as what it replaces, on file systems that have Unix permissions. */
final class Permissions {
    private static final int GROUP_BITS = 0b111_000;

    private Permissions() {}

    /** With which to create the draft that is to replace {@code target}, so that nobody else can open it meanwhile. */
    static FileAttribute<?>[] ofDraft(Path target) {
        return Files.exists(target) ? ofPrivateFile(target) : new FileAttribute<?>[0];
    }

    static FileAttribute<?>[] ofPrivateFile(Path file) {
        return only("rw-------", file);
    }

    static FileAttribute<?>[] ofPrivateFolder(Path folder) {
        return only("rwx------", folder);
    }

    private static FileAttribute<?>[] only(String permissions, Path path) {
        return areKept(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    /** Gives {@code copy} the mode of {@code original}, if that exists, and its owner and group where this user may. */
    static void copy(Path original, Path copy) throws IOException {
        if (!areKept(original) || !Files.exists(original)) {
            return;
        }
        Map<String, Object> wanted;
        try {
            wanted = Files.readAttributes(original, "unix:mode,uid,gid");
        } catch (NoSuchFileException _) {
            return;
        }
        int mode = (Integer) Objects.requireNonNull(wanted.get("mode"));
        trySet(copy, "uid", wanted.get("uid"));
        // What one group was allowed must not pass to another.
        trySet(copy, "mode", trySet(copy, "gid", wanted.get("gid")) ? mode : mode & ~GROUP_BITS);
    }

    /** A refusal is no failure: only root may give a file away, and some mounts fix all three for every file. */
    private static boolean trySet(Path path, String attribute, @Nullable Object value) throws IOException {
        try {
            Files.setAttribute(path, "unix:" + attribute, value);
            return true;
        } catch (FileSystemException _) {
            return false;
        }
    }

    private static boolean areKept(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix");
    }
}
