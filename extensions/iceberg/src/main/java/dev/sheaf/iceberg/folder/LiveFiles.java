package dev.sheaf.iceberg.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.storage.Url;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The files to which a folder's catalog leads. They are known by their names, which are unique, so it does not matter how a
 * path is spelled, or where the folder stood when it was written.
 */
final class LiveFiles {
    private final IcebergReader reader;
    private final Set<String> names = new HashSet<>();
    private final Set<String> visited = new HashSet<>();

    /** The folders of tables of which something could not be read. Any file there may be needed to mend them. */
    private final Set<String> damaged = new HashSet<>();

    private record Roots(List<String> metadataFiles, List<ManifestList> manifestLists) {}

    /** {@code dataFiles} is as its snapshot's summary has it, if it does. */
    private record ManifestList(String location, @Nullable String dataFiles) {}

    /** It follows every row, also those that other engines have put under names that Sheaf does not show. */
    LiveFiles(IcebergReader reader, Sqlite catalog) {
        this.reader = reader;
        Roots roots = catalog.reading(() -> new Roots(
                catalog.query("""
                        SELECT metadata_location FROM iceberg_tables
                        WHERE coalesce(iceberg_type, 'TABLE') = 'TABLE' AND metadata_location IS NOT NULL
                        UNION SELECT metadata_location FROM sheaf_dropped""", row -> row.getString(1)),
                catalog.query("""
                        SELECT snapshot ->> 'manifest-list' AS list, snapshot -> 'summary' ->> 'total-data-files'
                        FROM sheaf_snapshots WHERE list IS NOT NULL""", row -> new ManifestList(row.getString(1), row.getString(2)))));
        roots.metadataFiles.forEach(location -> read(location, () -> addMetadata(location)));
        roots.manifestLists.forEach(this::addManifestList);
    }

    private void addMetadata(String location) {
        TableMetadata table = reader.metadata(location);
        table.previousFiles().forEach(entry -> names.add(nameOf(entry.file())));
        for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.manifestListLocation() == null) {
                snapshot.allManifests(reader.io()).forEach(this::addManifest);
            } else {
                addManifestList(new ManifestList(
                        snapshot.manifestListLocation(),
                        snapshot.summary() == null
                                ? null
                                : snapshot.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP)));
            }
        }
    }

    private void addManifestList(ManifestList list) {
        read(list.location, () -> {
            // The library reads a list only for a snapshot. One that is made for the purpose keeps nothing in memory.
            ObjectNode snapshot =
                    JsonUtil.mapper().createObjectNode().put("snapshot-id", 0).put("timestamp-ms", 0);
            List<ManifestFile> manifests = SnapshotParser.fromJson(
                            snapshot.put("manifest-list", list.location).toString())
                    .allManifests(reader.io());
            manifests.forEach(this::addManifest);
            long dataFiles = manifests.stream()
                    .filter(manifest -> manifest.content() == ManifestContent.DATA)
                    .mapToLong(manifest -> manifest.addedFilesCount() + manifest.existingFilesCount())
                    .sum();
            if (list.dataFiles != null && dataFiles < Long.parseLong(list.dataFiles)) {
                throw new IllegalStateException("It was cut short");
            }
        });
    }

    private void addManifest(ManifestFile manifest) {
        read(manifest.path(), () -> reader.pathsIn(manifest).forEach(path -> names.add(nameOf(path))));
    }

    /** Each file is read once, and none in a store, where nothing is removed. */
    private void read(String location, Runnable reading) {
        Checkpoint.pass();
        names.add(nameOf(location));
        if (!Url.isUrl(reader.resolve(location)) && visited.add(location)) {
            try {
                reading.run();
            } catch (RuntimeException _) {
                damaged.add(Locations.tableFolderOf(location));
            }
        }
    }

    private static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    List<Path> othersAmong(List<Path> files) {
        return files.stream()
                .filter(file -> !names.contains(String.valueOf(file.getFileName())))
                .filter(file -> !damaged.contains(Locations.tableFolderOf(file.toString())))
                .toList();
    }
}
