package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kinds of log that say which files of a folder hold a table's rows. */
public enum TableLog {
    DELTA("a Delta table", "_delta_log"),
    ICEBERG("an Iceberg table", "metadata"),
    HUDI("a Hudi table", ".hoodie"),
    SPARK_STREAM("the output of a Spark streaming query", "_spark_metadata");

    private static final Pattern ICEBERG_METADATA =
            Pattern.compile("(v\\d+|\\d+-.+)(\\.gz)?\\.metadata\\.json(\\.gz)?|version-hint\\.text|snap-\\d.*\\.avro");

    /** Those that an optional module reads. A Delta table may also keep Iceberg metadata, which lags behind its log. */
    public static final List<TableLog> READABLE = List.of(DELTA, ICEBERG);

    private final String description;
    private final String folder;

    TableLog(String description, String folder) {
        this.description = description;
        this.folder = folder;
    }

    /** The readable log of the table whose own folder {@code location} is. */
    public static Optional<TableLog> of(Storage storage, String location) {
        try {
            return READABLE.stream()
                    .filter(log ->
                            storage.names(log.folderIn(location)).stream().anyMatch(log::owns))
                    .findFirst();
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.FILE && e.kind() != ErrorKind.UNSUPPORTED) {
                throw e;
            }
            // Listing the location says what is wrong with it, and refuses it if a log governs after all.
            return Optional.empty();
        }
    }

    /** Such as "a Delta table". */
    public String description() {
        return description;
    }

    /** The format's name in SQL, and in the name of its module. */
    public String format() {
        return name().toLowerCase(Locale.ROOT);
    }

    String folder() {
        return folder;
    }

    public String folderIn(String table) {
        return table.endsWith("/") ? table + folder : table + "/" + folder;
    }

    /** Whether an entry of this name tells the log from an ordinary folder of the same name. */
    boolean owns(String entry) {
        return this != ICEBERG || ICEBERG_METADATA.matcher(entry).matches();
    }
}
