package dev.sheaf.storage;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Refuses folders in which a log says which files count. Such a folder also holds the files of deleted rows and of
 * writes that never committed, and a file that is put there without the log is ignored and later removed.
 *
 * <p>An instance remembers the folders that it has cleared, so it serves one search or one write.
 */
final class TableLogs {
    private static final Pattern ICEBERG_METADATA =
            Pattern.compile("(v\\d+|\\d+-.+)(\\.gz)?\\.metadata\\.json(\\.gz)?|version-hint\\.text|snap-\\d.*\\.avro");

    private static final List<Log> LOGS = List.of(
            new Log("a Delta table", "_delta_log", _ -> true),
            new Log("a Hudi table", ".hoodie", _ -> true),
            new Log("the output of a Spark streaming query", "_spark_metadata", _ -> true),
            new Log("an Iceberg table", "metadata", TableLogs::hasIcebergMetadata));

    private final Set<Path> cleared = new HashSet<>();

    /** @param isLog tells it from an ordinary folder of that name */
    private record Log(String owner, String folder, Predicate<Path> isLog) {}

    /**
     * Fails if a log governs the folder, which need not exist, or one above it. A hidden log's own files are ordinary,
     * since only a location that spells out its name gets there.
     */
    void requireNone(Path folder) throws IOException {
        Path real = Folders.nearestReal(folder);
        for (Path table = real; table != null && !cleared.contains(table); table = table.getParent()) {
            for (Log log : LOGS) {
                Path place = table.resolve(log.folder());
                if (Files.isDirectory(place) && log.isLog().test(place)) {
                    if (real.startsWith(place) && Folders.isHidden(place)) {
                        return;
                    }
                    throw new FileSystemException(
                            folder.toString(),
                            null,
                            table + " is " + log.owner() + ", which is not supported: only its log, in " + log.folder()
                                    + ", says which files hold its rows");
                }
            }
        }
        Path next = real;
        while (next != null && cleared.add(next)) {
            next = next.getParent();
        }
    }

    private static boolean hasIcebergMetadata(Path folder) {
        try {
            return Folders.entries(folder).stream()
                    .anyMatch(entry ->
                            ICEBERG_METADATA.matcher(Folders.name(entry)).matches());
        } catch (IOException _) {
            // Somebody else's folder of that name, high above, must not close all that lies beside it.
            return false;
        }
    }
}
