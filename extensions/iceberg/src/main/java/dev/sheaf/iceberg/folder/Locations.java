package dev.sheaf.iceberg.folder;

import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.iceberg.write.NewFiles;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.Url;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a folder's files are. Iceberg names each by an absolute path, which is stale once the folder has moved, and in a
 * copy leads to the original. So every path within any place where the folder has stood means the place where it is now.
 * Thread-safe.
 */
final class Locations {
    private static final String TABLES = "/tables/";
    private static final String UUID_TEXT = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final Pattern TABLE_FOLDER = Pattern.compile("[a-z0-9_]+-" + UUID_TEXT);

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

    String newTable(String name) {
        String store = dataLocation.get().replaceFirst("/+$", "");
        return (store.isEmpty() ? root : store) + TABLES + NewFiles.folderName(name);
    }

    /** Whether {@link #newTable} has given this location. */
    boolean isOwnTable(String recorded) {
        String path = resolve(recorded);
        int start = path.lastIndexOf(TABLES);
        return start >= 0
                && (Url.isUrl(path) || path.substring(0, start).equals(root))
                && TABLE_FOLDER.matcher(path.substring(start + TABLES.length())).matches();
    }

    /** The last name of the table's folder, for a file in its {@code data} or {@code metadata}. */
    static String tableFolderOf(String file) {
        String[] names = file.split("[/\\\\]", -1);
        return names[Math.max(names.length - 3, 0)];
    }

    /**
     * The files that lie where the database puts its own, under just such names as it gives. It follows no link,
     * and leaves out the stores, whose objects a copy of the folder shares with its original.
     */
    List<Path> ownFiles(String mark) {
        Pattern name = Pattern.compile("(snap-\\d+-\\d+-|\\d+-)?" + UUID_TEXT + "(-m\\d+)?\\." + Pattern.quote(mark)
                + "\\.(parquet|puffin|avro|metadata\\.json)");
        return Stream.of(Path.of(root + TABLES))
                .flatMap(tables -> children(tables, TABLE_FOLDER))
                .flatMap(table -> Stream.of(table.resolve("data"), table.resolve("metadata"))
                        .filter(_ -> !Files.isSymbolicLink(table)))
                .flatMap(files -> children(files, name))
                .toList();
    }

    private static Stream<Path> children(Path folder, Pattern name) {
        Checkpoint.pass();
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            return Stream.empty();
        }
        try (Stream<Path> all = Files.list(folder)) {
            return all
                    .filter(path ->
                            name.matcher(String.valueOf(path.getFileName())).matches())
                    .toList()
                    .stream();
        } catch (NoSuchFileException _) {
            return Stream.empty();
        } catch (IOException e) {
            throw FileErrors.of("Cannot list " + folder, e);
        }
    }
}
