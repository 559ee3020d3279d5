package dev.sheaf.storage;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How partitioned output is named: {@code data_0.csv}, or {@code data_<statement>_0.csv} if it is appended. */
final class OutputNames {
    private static final Pattern NUMBERED = Pattern.compile("data_\\d+(\\..+)");
    private static final Pattern APPENDED = Pattern.compile("data_([-0-9a-f]{36})_\\d+\\..+");
    private static final Pattern MARKER = Pattern.compile("_.*|\\..*\\.crc|\\.DS_Store");

    private OutputNames() {}

    static String of(WriteMode mode, UUID statement, int number, String extension) {
        return "data_" + (mode == WriteMode.APPEND ? statement + "_" : "") + number + extension;
    }

    /** By its name alone. */
    static boolean isPartition(Path folder) {
        return Folders.name(folder).contains("=");
    }

    /** Whether an entry of a table's own folder is a partition, or a marker or a draft that some writer left there. */
    static boolean belongsInTable(Path entry) {
        String name = Folders.name(entry);
        return name.startsWith(PendingFile.HIDDEN_PREFIX)
                || (Files.isDirectory(entry)
                        ? isPartition(entry)
                        : MARKER.matcher(name).matches())
                || Files.notExists(entry, LinkOption.NOFOLLOW_LINKS);
    }

    /** Of a file that was not appended. */
    static Optional<String> numberedExtension(Path file) {
        return group(NUMBERED, file);
    }

    static Optional<String> appendingStatement(Path file) {
        return group(APPENDED, file);
    }

    private static Optional<String> group(Pattern pattern, Path file) {
        Matcher matcher = pattern.matcher(Folders.name(file));
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }
}
