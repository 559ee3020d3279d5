package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Moves the files of one statement into a table's folder. One rename decides the commit, by giving its draft the name
 * {@code .sheaf-commit}. Whoever then meets that folder, reader or writer, finishes the commit before doing anything
 * else. So a kill leaves nothing to undo, and no lock behind.
 *
 * <pre>{@code
 * lake/.sheaf-commit/<statement>/OVERWRITE/                   the bin, named for the mode; APPEND has none
 * lake/.sheaf-commit/<statement>/new/k=1/data_0.csv.staged    becomes lake/k=1/data_0.csv
 * }</pre>
 *
 * <p>No rename replaces a folder that has entries, so a table has one commit at a time. Several processes may be
 * finishing it at once, and one of them may be slow. It cannot harm what came later, because each of its moves goes from
 * or to a folder of this commit alone: old files are deleted by way of the bin, which is gone before a new file moves.
 *
 * <p>Whatever that folder holds, only partitions and their markers are touched, and no link is followed.
 */
final class FolderCommit {
    static final String NEW_FILES = "new";

    /** Keeps a file that waits within the table from the globs of other programs. */
    static final String STAGED = ".staged";

    private static final String DECIDED = PendingFile.HIDDEN_PREFIX + "commit";
    private static final int MAX_UNEXPLAINED_FAILURES = 20;
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(2);

    private FolderCommit() {}

    /** Once this returns, the draft's rows are the table's. */
    static void decide(Path table, Path draft) throws IOException {
        for (int unexplained = 0; ; Checkpoint.pass()) {
            try {
                Files.move(draft, table.resolve(DECIDED), StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException e) {
                // The commit that was in the way may have ended since, and the exception does not tell.
                unexplained = finishAny(table, AllowedPaths.ANYWHERE) ? 0 : unexplained + 1;
                if (unexplained == MAX_UNEXPLAINED_FAILURES) {
                    throw e;
                }
            }
        }
    }

    /** As {@link #finishAny}, for the folder, which need not exist, and for each table of which it is a partition. */
    static boolean finishAround(Path folder, AllowedPaths allowed, Set<Path> seen) throws IOException {
        if (!seen.add(folder)) {
            return false;
        }
        Path parent = folder.getParent();
        boolean above = parent != null && OutputNames.isPartition(folder) && finishAround(parent, allowed, seen);
        return finishAny(folder, allowed) || above;
    }

    /** Returns whether a commit was pending. Whoever may not write there waits for somebody else to finish it. */
    static boolean finishAny(Path table, AllowedPaths allowed) throws IOException {
        Path decided = table.resolve(DECIDED);
        if (!Folders.isFolder(decided)) {
            return false;
        }
        for (Path work : Folders.entries(decided)) {
            try {
                finish(allowed.require(table), work);
            } catch (FileSystemException e) {
                awaitEnd(table, work, e);
            }
        }
        try {
            Folders.deleteIfEmpty(allowed.require(decided));
        } catch (FileSystemException _) {
            // An empty one is in nobody's way.
            return false;
        }
        return true;
    }

    private static void awaitEnd(Path table, Path work, IOException obstacle) throws IOException {
        long deadline = System.nanoTime() + MAX_WAIT.toNanos();
        while (Files.exists(work, LinkOption.NOFOLLOW_LINKS)) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(
                        "a COPY to " + table + " has committed, but its files could not be moved into place: "
                                + FileErrors.reason(obstacle)
                                + ". The next statement that may write there finishes it",
                        obstacle);
            }
            Checkpoint.pass();
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private static void finish(Path table, Path work) throws IOException {
        Path staged = work.resolve(NEW_FILES);
        if (Folders.isFolder(work) && Folders.isFolder(staged)) {
            // Or a power cut could keep the steps below and lose the decision.
            force(table);
            Path bin = work.resolve(WriteMode.OVERWRITE.name());
            if (Folders.isFolder(bin)) {
                removeAll(table, staged, bin, true);
                Folders.deleteAll(bin);
            }
            bin = work.resolve(WriteMode.OVERWRITE_OR_IGNORE.name());
            if (Folders.isFolder(bin)) {
                removeNumbered(table, staged, bin);
                Folders.deleteAll(bin);
            }
            place(table, staged, true);
        }
        Folders.deleteAll(work);
    }

    /** The folders that get new files stay, with their permissions. So do the drafts of other statements. */
    private static void removeAll(Path folder, Path staged, Path bin, boolean isTable) throws IOException {
        for (Path entry : Folders.entries(folder)) {
            String name = Folders.name(entry);
            if (name.startsWith(PendingFile.HIDDEN_PREFIX) || (isTable && !OutputNames.belongsInTable(entry))) {
                continue;
            }
            if (Folders.isFolder(entry) && Folders.isFolder(staged.resolve(name))) {
                removeAll(entry, staged.resolve(name), bin, false);
            } else {
                remove(entry, bin);
            }
        }
        force(folder);
    }

    private static void removeNumbered(Path folder, Path staged, Path bin) throws IOException {
        var extensions = new HashSet<String>();
        for (Path entry : Folders.entries(staged)) {
            Path place = placeOf(entry, folder);
            if (!OutputNames.isPartition(entry)) {
                OutputNames.numberedExtension(place).ifPresent(extensions::add);
            } else if (Folders.isFolder(entry) && Folders.isFolder(place)) {
                removeNumbered(place, entry, bin);
            }
        }
        if (OutputNames.isPartition(staged) && !extensions.isEmpty()) {
            for (Path entry : Folders.entries(folder)) {
                if (OutputNames.numberedExtension(entry)
                                .filter(extensions::contains)
                                .isPresent()
                        && !Folders.isFolder(entry)) {
                    remove(entry, bin);
                }
            }
            force(folder);
        }
    }

    private static void remove(Path old, Path bin) throws IOException {
        try {
            Files.move(old, bin.resolve(UUID.randomUUID().toString()), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException _) {
            // Somebody else was quicker, with this file or with all of them.
        }
    }

    private static void place(Path folder, Path staged, boolean isTable) throws IOException {
        for (Path entry : Folders.entries(staged)) {
            Path place = placeOf(entry, folder);
            try {
                if (OutputNames.isPartition(entry) && Folders.isFolder(entry)) {
                    createIfMissing(place);
                    place(place, entry, false);
                } else if (!isTable) {
                    Files.move(entry, place, StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (NoSuchFileException e) {
                if (Files.exists(entry, LinkOption.NOFOLLOW_LINKS)) {
                    throw e;
                }
            }
        }
        force(folder);
    }

    /** Where an entry of the draft belongs, in the folder of the table that matches its own. */
    static Path placeOf(Path staged, Path folder) {
        String name = Folders.name(staged);
        boolean isMarked = name.endsWith(STAGED) && !OutputNames.isPartition(staged);
        return folder.resolve(isMarked ? name.substring(0, name.length() - STAGED.length()) : name);
    }

    private static void createIfMissing(Path partition) throws IOException {
        try {
            Files.createDirectory(partition);
        } catch (FileAlreadyExistsException e) {
            if (!Folders.isFolder(partition)) {
                throw e;
            }
        }
    }

    private static void force(Path folder) throws IOException {
        try {
            Folders.force(folder);
        } catch (NoSuchFileException _) {
            // A later commit has removed it.
        }
    }
}
