package dev.sheaf.datasource.write;

import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder that is written under a hidden name beside its target, and then renamed. No rename replaces a folder that
 * has files, so an older one steps aside first: for that moment a reader finds nothing, but never a mixture.
 */
final class PendingFolder implements AutoCloseable {
    /** Makes the writers of one process take turns, so that each keeps what the one before it added. */
    private static final Object PUBLISHING = new Object();

    /** What becomes of the files that the target already has. */
    enum Existing {
        FAIL,
        REPLACE_ALL,
        REPLACE_WRITTEN_PARTITIONS,
        KEEP
    }

    private final Path target;
    private final Path draft;
    private final Existing existing;

    PendingFolder(Path location, Existing existing) {
        this.existing = existing;
        try {
            target = Files.exists(location)
                    ? location.toRealPath()
                    : location.toAbsolutePath().normalize();
            requireReplaceable();
            draft = Files.createDirectory(PendingFile.hiddenSibling(target));
        } catch (IOException e) {
            throw PendingFile.failure(location, e);
        }
    }

    Path draft() {
        return draft;
    }

    /** A mistyped path must not cost the user a folder of other things. */
    private void requireReplaceable() throws IOException {
        if (!Files.exists(target)) {
            return;
        }
        for (Path entry : entries(target, 1)) {
            String name = entry.getFileName().toString();
            if (existing == Existing.FAIL) {
                throw new IOException(
                        "the folder is not empty. Add the option OVERWRITE, OVERWRITE_OR_IGNORE or APPEND");
            }
            boolean isOutput =
                    Files.isDirectory(entry) ? name.contains("=") : name.matches("_.*|\\..*\\.crc|\\.DS_Store");
            if (!isOutput) {
                throw new IOException("the folder holds " + name + ", which is not a partition");
            }
        }
    }

    void publish() {
        synchronized (PUBLISHING) {
            try {
                requireReplaceable();
                if (Files.exists(target)) {
                    keepOlderFiles();
                    swap();
                } else {
                    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    /** Hard links put them in the draft without copying, and leave the target as it is until the swap. */
    private void keepOlderFiles() throws IOException {
        if (existing == Existing.REPLACE_ALL) {
            return;
        }
        Set<Path> replaced = existing == Existing.KEEP
                ? Set.of()
                : filesBelow(draft).stream().map(Path::getParent).collect(Collectors.toSet());
        for (Path file : filesBelow(target)) {
            Path link = draft.resolve(target.relativize(file));
            if (!replaced.contains(link.getParent())) {
                Files.createDirectories(link.getParent());
                if (Files.isSymbolicLink(file)) {
                    // On some systems a hard link to it would be one to the file that it names, wherever that is.
                    Files.createSymbolicLink(link, Files.readSymbolicLink(file));
                } else {
                    Files.createLink(link, file);
                }
            }
        }
    }

    /** The older folder ends up under the draft's name, where {@link #close} removes it. */
    private void swap() throws IOException {
        Path older = PendingFile.hiddenSibling(target);
        Files.move(target, older, StandardCopyOption.ATOMIC_MOVE);
        try {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.move(older, target, StandardCopyOption.ATOMIC_MOVE);
            throw e;
        }
        Files.move(older, draft, StandardCopyOption.ATOMIC_MOVE);
    }

    SheafException failure(IOException cause) {
        return PendingFile.failure(target, cause);
    }

    @Override
    public void close() {
        try {
            if (Files.exists(draft)) {
                for (Path entry : entries(draft, Integer.MAX_VALUE).reversed()) {
                    Files.delete(entry);
                }
                Files.delete(draft);
            }
        } catch (IOException e) {
            throw FileErrors.of("Cannot remove the temporary folder " + draft, e);
        }
    }

    private static List<Path> filesBelow(Path folder) throws IOException {
        return entries(folder, Integer.MAX_VALUE).stream()
                .filter(entry -> !Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                .toList();
    }

    /** Each folder before its contents. Symbolic links are not followed. */
    private static List<Path> entries(Path folder, int depth) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new NotDirectoryException(folder.toString());
        }
        try (Stream<Path> walk = Files.walk(folder, depth)) {
            return walk.skip(1).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
