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
        return belongsInTable(Folders.name(entry), Files.isDirectory(entry))
                || Files.notExists(entry, LinkOption.NOFOLLOW_LINKS);
    }

    static boolean belongsInTable(String name, boolean isFolder) {
        return name.startsWith(PendingFile.HIDDEN_PREFIX)
                || (isFolder ? name.contains("=") : MARKER.matcher(name).matches());
    }

    static Refusal notEmpty() {
        return new Refusal("the folder is not empty. Add the option OVERWRITE, OVERWRITE_OR_IGNORE or APPEND");
    }

    static Refusal foreign(String name) {
        return new Refusal("the folder holds " + name + ", which is not a partition");
    }

    /** Of a file that was not appended. */
    static Optional<String> numberedExtension(Path file) {
        return numberedExtension(Folders.name(file));
    }

    static Optional<String> numberedExtension(String name) {
        return group(NUMBERED, name);
    }

    static Optional<String> appendingStatement(Path file) {
        return group(APPENDED, Folders.name(file));
    }

    private static Optional<String> group(Pattern pattern, String name) {
        Matcher matcher = pattern.matcher(name);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }
}
