package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.TableLog;
import java.util.List;
import java.util.ServiceLoader;

/** Reads the tables of one kind of log. An optional module provides it through {@link ServiceLoader}. */
public interface LogFormat {
    TableLog log();

    /** The current version of the table at {@code location}, with its history. Unknown options are errors. */
    Table open(ListedTables tables, String location, ReadOptions options);

    /** Fails, and names the module, if that is not on the class path. */
    static LogFormat of(TableLog log, String location) {
        final class Installed {
            static final List<LogFormat> FORMATS =
                    ServiceLoader.load(LogFormat.class, LogFormat.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get)
                            .toList();
        }
        return Installed.FORMATS.stream()
                .filter(format -> format.log() == log)
                .findFirst()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot read '" + location + "': " + log.description() + " needs dev.sheaf:sheaf-"
                                + log.format() + " on the class path"));
    }

    /** Logs write a local path as {@code /a}, {@code file:/a} or {@code file:///a}. */
    static String withoutFileScheme(String location) {
        return location.startsWith("file:") ? location.replaceFirst("^file:(//(localhost)?(?=/))?", "") : location;
    }

    /** For plans to show: the last part of a table's folder. */
    static String shortName(String folder) {
        String trimmed = folder.replaceFirst("/+$", "");
        return trimmed.substring(trimmed.lastIndexOf('/') + 1);
    }
}
