package dev.sheaf.iceberg.folder;

import dev.sheaf.datasource.listed.LogFormat;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Where a folder's files are. Iceberg names each by an absolute path, which is stale once the folder has moved, and in a
 * copy leads to the original. So every path within any place where the folder has stood means the place where it is now.
 * Thread-safe.
 */
final class Locations {
    private static final int LONGEST_LABEL = 40;

    private final String root;
    private final Supplier<String> dataLocation;

    /** The longest first, since one may lie within another. */
    private volatile List<String> places = List.of();

    Locations(Path root, Supplier<String> dataLocation) {
        this.dataLocation = dataLocation;
        this.root = root.toString();
    }

    String root() {
        return root;
    }

    /** Adds the present place to those that the catalog knows, which must be done before any path is written. */
    void register(Sqlite catalog) {
        if (!read(catalog).contains(root)) {
            catalog.execute("INSERT OR IGNORE INTO sheaf_locations VALUES (?)", root);
        }
    }

    void reload(Sqlite catalog) {
        places = Stream.concat(read(catalog).stream(), Stream.of(root))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    private static List<String> read(Sqlite catalog) {
        return catalog.query("SELECT location FROM sheaf_locations", row -> row.getString(1));
    }

    String resolve(String recorded) {
        String path = LogFormat.withoutFileScheme(recorded);
        for (String place : places) {
            if (path.startsWith(place) && path.startsWith("/", place.length())) {
                return root + path.substring(place.length());
            }
        }
        return path;
    }

    boolean hasMoved(String recorded) {
        return !resolve(recorded).equals(LogFormat.withoutFileScheme(recorded));
    }

    /** The folder for a new table. What is safe of its name on any system is there only for people to read. */
    String newTable(String name) {
        String label =
                name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceFirst("^_", "");
        String store = dataLocation.get().replaceFirst("/+$", "");
        return (store.isEmpty() ? root : store) + "/tables/"
                + (label.isEmpty() ? "table" : label.substring(0, Math.min(label.length(), LONGEST_LABEL))) + "-"
                + UUID.randomUUID();
    }
}
