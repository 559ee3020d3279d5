package dev.sheaf.storage;

import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Partitioned output, which is written in a hidden draft and then appears whole. A new table is renamed into place. One
 * that exists holds the draft itself, and gets the files by a {@link FolderCommit}. For one thread at a time.
 */
public final class PendingFolder implements FolderOutput {
    private final UUID statement = UUID.randomUUID();
    private final TableLogs logs = new TableLogs();
    private final WriteMode mode;
    private final Path table;
    private final boolean isNew;
    private final Path draft;
    private final Path work;
    private final Path staged;

    /** By real path, since the file system may take two partitions for one, if it ignores case. */
    private final Map<Path, Integer> fileCounts = new HashMap<>();

    public PendingFolder(Path location, WriteMode mode) {
        this.mode = mode;
        try {
            table = Files.exists(location)
                    ? location.toRealPath()
                    : location.toAbsolutePath().normalize();
            requireSuitable();
            isNew = mode == WriteMode.CREATE || !Files.exists(table);
            draft = isNew ? table.resolveSibling(PendingFile.draftName()) : table.resolve(PendingFile.draftName());
            work = draft.resolve(statement.toString());
            staged = work.resolve(FolderCommit.NEW_FILES);
            Files.createDirectory(draft, Permissions.ofPrivateFolder(draft));
        } catch (IOException e) {
            throw PendingFile.failure(location, e);
        }
    }

    /** A mistyped path must not cost the user a folder of other things. */
    private void requireSuitable() throws IOException {
        if (Files.exists(table) && !Files.isDirectory(table)) {
            throw new NotDirectoryException(table.toString());
        }
        if (mode == WriteMode.CREATE && !Folders.entries(table).isEmpty()) {
            throw OutputNames.notEmpty();
        }
        if (mode == WriteMode.OVERWRITE) {
            for (Path entry : Folders.entries(table)) {
                if (!OutputNames.belongsInTable(entry)) {
                    throw OutputNames.foreign(Folders.name(entry));
                }
            }
        }
    }

    @Override
    public String location() {
        return table.toString();
    }

    @Override
    public Optional<String> sampleFile() {
        try {
            return sampleFile(table).map(table::relativize).map(Path::toString);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Optional<Path> sampleFile(Path folder) throws IOException {
        return Folders.findFirst(folder, entry -> {
            if (Folders.isFolder(entry)) {
                return OutputNames.isPartition(entry) ? sampleFile(entry) : Optional.empty();
            }
            return folder.equals(table) || Folders.isHidden(entry) ? Optional.empty() : Optional.of(entry);
        });
    }

    @Override
    public FileOutput newFile(List<String> partition, String extension) {
        return new PendingFile(newPath(partition, extension));
    }

    Path newPath(List<String> partition, String extension) {
        try {
            Path folder = stagedTable();
            Path counterpart = table;
            for (String name : partition) {
                counterpart = counterpart.resolve(name);
                folder = mirror(counterpart, folder.resolve(name));
            }
            int number = fileCounts.merge(folder.toRealPath(), 1, Integer::sum) - 1;
            return folder.resolve(
                    OutputNames.of(mode, statement, number, extension) + (isNew ? "" : FolderCommit.STAGED));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public FileOutput scratchFile() {
        return new PendingFile(draft.resolve("scratch"));
    }

    private Path stagedTable() throws IOException {
        mirror(table, work);
        return mirror(table, staged);
    }

    /** The same permissions give new files the same group, and let the same users finish the commit. */
    private static Path mirror(Path counterpart, Path folder) throws IOException {
        if (!Files.exists(folder)) {
            Files.createDirectory(folder);
            if (Folders.isFolder(counterpart)) {
                requirePermission(counterpart);
                Permissions.copy(counterpart, folder);
            }
        }
        return folder;
    }

    @Override
    public void publish() {
        try {
            stagedTable();
            if (!isNew || !renameIntoPlace()) {
                commit();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns false if another statement has made the table meanwhile. */
    private boolean renameIntoPlace() throws IOException {
        requireSuitable();
        try {
            if (mode == WriteMode.CREATE) {
                Folders.deleteIfEmpty(table);
            }
            Files.move(staged, table, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (FileSystemException e) {
            requireSuitable();
            if (mode == WriteMode.CREATE || !Files.exists(table)) {
                throw e;
            }
            return false;
        }
    }

    private void commit() throws IOException {
        requireSuitable();
        if (mode == WriteMode.OVERWRITE) {
            requireRemovable(table);
        }
        prepare(table, staged);
        if (mode != WriteMode.APPEND) {
            mirror(table, work.resolve(mode.name()));
        }
        Permissions.copy(table, draft);
        Folders.force(work);
        Folders.force(draft);
        FolderCommit.decide(table, draft);
        FolderCommit.finishAny(table, AllowedPaths.ANYWHERE);
    }

    /** A commit cannot be taken back, so whatever could stop it halfway is looked for first. */
    private void requireWritable(Path folder) throws IOException {
        FolderCommit.finishAny(folder, AllowedPaths.ANYWHERE);
        logs.requireNone(folder);
        requirePermission(folder);
    }

    private static void requirePermission(Path folder) throws AccessDeniedException {
        if (!Files.isWritable(folder) && Files.exists(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
    }

    private void requireRemovable(Path folder) throws IOException {
        requireWritable(folder);
        for (Path entry : Folders.entries(folder)) {
            if (Folders.isFolder(entry) && !Folders.name(entry).startsWith(PendingFile.HIDDEN_PREFIX)) {
                requireRemovable(entry);
            }
        }
    }

    /** Checks that the entries of {@code source} can move into {@code folder}, and puts them on the disk. */
    private void prepare(Path folder, Path source) throws IOException {
        boolean exists = Folders.isFolder(folder);
        if (exists) {
            requireWritable(folder);
        } else if (mode != WriteMode.OVERWRITE && Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("the partition " + table.relativize(folder) + " is a link or a file, not a folder");
        }
        for (Path entry : Folders.entries(source)) {
            Path place = FolderCommit.placeOf(entry, folder);
            if (Folders.isFolder(entry)) {
                prepare(place, entry);
            } else if (mode != WriteMode.OVERWRITE && Folders.isFolder(place)) {
                throw new IOException(table.relativize(place) + " is a folder");
            } else if (exists && mode != WriteMode.APPEND) {
                Permissions.copy(replacedFile(folder, place), entry);
            }
        }
        Folders.force(source);
    }

    /** The file of the same name, or else any in its partition. */
    private static Path replacedFile(Path folder, Path place) throws IOException {
        return Files.exists(place)
                ? place
                : Folders.findFirst(
                                folder,
                                entry -> Optional.of(entry)
                                        .filter(file -> !Folders.isHidden(file) && Files.isRegularFile(file)))
                        .orElse(place);
    }

    private SheafException failure(IOException cause) {
        return PendingFile.failure(table, cause);
    }

    @Override
    public void close() {
        try {
            Folders.deleteAll(draft);
        } catch (IOException e) {
            throw FileErrors.of("Cannot remove the temporary folder " + draft, e);
        }
    }
}
