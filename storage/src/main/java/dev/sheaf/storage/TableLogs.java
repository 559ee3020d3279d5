package dev.sheaf.storage;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Refuses to take as plain files those of a folder in which a {@link TableLog} says which count.
 * Such a folder also holds the files of deleted rows and of
 * writes that never committed, and a file that is put there without the log is ignored and later removed.
 *
 * <p>An instance remembers the folders that it has cleared, so it serves one search or one write.
 */
final class TableLogs {
    private final Set<Path> cleared = new HashSet<>();

    /**
     * Fails if a log governs the folder, which need not exist, or one above it. A hidden log's own files are ordinary,
     * since only a location that spells out its name gets there.
     */
    void requireNone(Path folder) throws IOException {
        Path real = Folders.nearestReal(folder);
        for (Path table = real; table != null && !cleared.contains(table); table = table.getParent()) {
            for (TableLog log : TableLog.values()) {
                Path place = table.resolve(log.folder());
                if (Files.isDirectory(place) && (log != TableLog.ICEBERG || isOwnedBy(log, place))) {
                    if (real.startsWith(place) && Folders.isHidden(place)) {
                        return;
                    }
                    throw new FileSystemException(folder.toString(), null, refusal(table.toString(), log));
                }
            }
        }
        Path next = real;
        while (next != null && cleared.add(next)) {
            next = next.getParent();
        }
    }

    static String refusal(String table, TableLog log) {
        String reason = "only its log, in " + log.folder() + ", says which files hold its rows";
        return table + " is " + log.description()
                + (TableLog.READABLE.contains(log)
                        ? ": " + reason + ". It can only be read whole, as in FROM '" + table + "'"
                        : ", which is not supported: " + reason);
    }

    private static boolean isOwnedBy(TableLog log, Path folder) {
        try {
            return Folders.entries(folder).stream().map(Folders::name).anyMatch(log::owns);
        } catch (IOException _) {
            // Somebody else's folder of that name, high above, must not close all that lies beside it.
            return false;
        }
    }
}
