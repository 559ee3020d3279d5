package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Puts the cause of an {@link IOException} into words. The JDK's own message is often only the file's name. */
public final class FileErrors {
    private FileErrors() {}

    /** {@code what} failed, such as "Cannot read notes.sql", followed by the reason. */
    public static SheafException of(String what, IOException failure) {
        return new SheafException(ErrorKind.FILE, what + ": " + reason(failure), failure);
    }

    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case NotDirectoryException _ -> "it is not a folder";
            case FileAlreadyExistsException taken -> taken.getFile() + " already exists";
            case AccessDeniedException denied -> "permission denied for " + denied.getFile();
            case FileSystemLoopException loop -> "symbolic links form a loop at " + loop.getFile();
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default ->
                Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName());
        };
    }
}
