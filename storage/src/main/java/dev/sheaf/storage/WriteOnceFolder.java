package dev.sheaf.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Objects;

/** A local folder as {@link WriteOnceStorage}. It changes nothing outside itself. */
public final class WriteOnceFolder implements WriteOnceStorage {
    private static final int MAX_ATTEMPTS = 10;

    private final Path root;

    private WriteOnceFolder(Path root) {
        this.root = root;
    }

    /** Makes the folder, and those above it, if they are missing. */
    public static WriteOnceFolder open(Path folder) throws IOException {
        Folders.createDurably(folder.toAbsolutePath());
        return new WriteOnceFolder(folder.toRealPath());
    }

    /** Its real path. */
    public Path root() {
        return root;
    }

    @Override
    public OutputStream create(String location) throws IOException {
        Path file = within(location);
        for (int attempt = 1; ; attempt++) {
            try {
                Folders.createDurably(folderOf(file));
                return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
            } catch (NoSuchFileException e) {
                // Another writer has just removed the folder with its last file.
                if (attempt == MAX_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void force(Collection<String> locations) throws IOException {
        var folders = new LinkedHashSet<Path>();
        for (String location : locations) {
            Path file = within(location);
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.force(false);
            }
            folders.add(folderOf(file));
        }
        for (Path folder : folders) {
            Folders.force(folder);
        }
    }

    @Override
    public void delete(String location) throws IOException {
        Path file = within(location);
        Files.deleteIfExists(file);
        Path folder = folderOf(file);
        while (!folder.equals(root) && Folders.isFolder(folder) && Folders.deleteIfEmpty(folder)) {
            folder = folderOf(folder);
        }
    }

    private Path within(String location) throws IOException {
        Path file = Path.of(location).normalize();
        if (!file.startsWith(root) || file.equals(root)) {
            throw new FileSystemException(location, null, "it is outside " + root);
        }
        return file;
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.getParent());
    }
}
