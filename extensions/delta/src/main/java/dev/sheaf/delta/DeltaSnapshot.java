package dev.sheaf.delta;

import dev.sheaf.datasource.listed.FileGroup;
import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replays a checkpoint and some commits, and so finds the schema and the files of one version. */
final class DeltaSnapshot {
    private static final int NEWEST_READER_VERSION = 3;
    private static final String COLUMN_MAPPING = "columnMapping";

    private static final Set<String> READER_FEATURES = Set.of(
            COLUMN_MAPPING,
            "deletionVectors",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantShredding",
            "variantShredding-preview",
            "variantType",
            "variantType-preview");

    private record Key(String table, List<StoredFile> log) {}

    private record Replayed(DeltaSchema schema, FileGroup files, long heapBytes) {}

    /** A file with another deletion vector is another file, and one commit may add the one and remove the other. */
    private record FileKey(String location, @Nullable String deletionVector) {}

    private final DeltaFolder folder;
    private final Map<FileKey, Action> live = new LinkedHashMap<>();
    private Action.@Nullable MetaData metaData;
    private Action.@Nullable Protocol protocol;

    private DeltaSnapshot(DeltaFolder folder) {
        this.folder = folder;
    }

    /** @param log the parts of a checkpoint, if there is one, and then the commits in their order */
    static ListedTable table(DeltaFolder folder, List<StoredFile> log) {
        Replayed version = folder.tables()
                .cached(
                        new Key(folder.location(), log),
                        () -> new DeltaSnapshot(folder).replay(log),
                        Replayed::heapBytes);
        return folder.tables()
                .table(
                        LogFormat.shortName(folder.location()),
                        log,
                        version.schema().columns(),
                        List.of(version.files()));
    }

    private Replayed replay(List<StoredFile> log) {
        log.forEach(file -> folder.actions(file).forEach(this::apply));
        if (protocol == null || metaData == null) {
            throw folder.corrupt("its log has no " + (protocol == null ? "protocol" : "metaData"));
        }
        List<String> features = Objects.requireNonNullElse(protocol.readerFeatures(), List.of());
        requireKnown(protocol.minReaderVersion(), features, metaData.format());
        var schema = new DeltaSchema(
                folder, metaData, protocol.minReaderVersion() == 2 || features.contains(COLUMN_MAPPING));
        var files = new ArrayList<DeltaFile>();
        var locations = new HashSet<String>();
        live.forEach((key, action) -> {
            Checkpoint.tick();
            if (!locations.add(key.location())) {
                throw folder.corrupt("its log lists " + key.location() + " twice, with different deletion vectors");
            }
            files.add(new DeltaFile(folder, schema, key.location(), Objects.requireNonNull(action.add())));
        });
        // Twice, for the bounds that queries will parse.
        return new Replayed(
                schema,
                FileGroup.of(files),
                2 * live.values().stream().mapToLong(Action::heapBytes).sum());
    }

    private void apply(Action action) {
        if (action.remove() != null) {
            live.remove(keyOf(action.remove()));
        }
        if (action.add() != null) {
            live.put(keyOf(action.add()), action);
        }
        if (action.sidecar() != null) {
            String sidecar =
                    folder.resolve(folder.log() + "/_sidecars", action.sidecar().path());
            folder.actions(folder.tables().storage().require(sidecar)).stream()
                    .filter(listed -> listed.sidecar() == null)
                    .forEach(this::apply);
        }
        metaData = action.metaData() != null ? action.metaData() : metaData;
        protocol = action.protocol() != null ? action.protocol() : protocol;
    }

    private FileKey keyOf(Action.FileAction file) {
        DeletionVector vector = file.deletionVector();
        return new FileKey(folder.resolve(folder.location(), file.path()), vector == null ? null : vector.uniqueId());
    }

    private void requireKnown(int readerVersion, List<String> features, Action.@Nullable Provider format) {
        if (readerVersion > NEWEST_READER_VERSION) {
            throw folder.unsupported("its reader version " + readerVersion);
        }
        for (String feature : features) {
            if (feature == null || !READER_FEATURES.contains(feature)) {
                throw folder.unsupported("its table feature " + feature);
            }
        }
        if (format != null && !"parquet".equalsIgnoreCase(format.provider())) {
            throw folder.unsupported("its file format " + format.provider());
        }
    }
}
