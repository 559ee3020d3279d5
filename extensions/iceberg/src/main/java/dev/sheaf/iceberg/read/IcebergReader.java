package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.FileGroup;
import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Makes tables of Iceberg metadata. The library only parses that: rows come from Sheaf's own scan. What has been read is
 * in the cache of {@link ListedTables}, so a reader is cheap to make, and so is a table that was made before.
 */
public final class IcebergReader {
    private static final int NEWEST_FORMAT = 3;

    /** Parsed metadata is about so many times as large as its JSON. */
    private static final int METADATA_GROWTH = 5;

    private record MetadataKey(StoredFile file) {}

    private final ListedTables tables;
    private final StorageIO io;
    private final DeleteReader deletes = new DeleteReader(this);

    /** For each location in metadata, {@code relocation} gives where the file is now. */
    public IcebergReader(ListedTables tables, UnaryOperator<String> relocation) {
        this.tables = tables;
        this.io = new StorageIO(tables, relocation);
    }

    /** It reads only. */
    public FileIO io() {
        return io;
    }

    public TableMetadata metadata(String location) {
        StoredFile file = io.locate(location);
        TableMetadata metadata = tables.cached(
                new MetadataKey(file),
                () -> parse(location, () -> TableMetadataParser.read(io, location)),
                _ -> METADATA_GROWTH * file.size());
        if (metadata.formatVersion() > NEWEST_FORMAT) {
            throw unsupported(file.path(), "format version " + metadata.formatVersion());
        }
        return metadata;
    }

    /**
     * A snapshot, of which a query reads only the manifests that its filters leave.
     *
     * @param snapshot null for a table that has none yet
     * @param declared the names and types under which queries see the columns of {@code schema}
     */
    public ListedTable table(
            String name, TableMetadata metadata, @Nullable Snapshot snapshot, Schema schema, List<Field> declared) {
        if (snapshot == null) {
            return table(name, schema, declared, List.of());
        }
        SnapshotFiles files = snapshotFiles(metadata, snapshot);
        return tables.table(name, files.identity(), files.columns().listed(schema, declared), files.dataManifests());
    }

    /** Just these files, in this order, which need be in no manifest. */
    public ListedTable table(String name, Schema schema, List<Field> declared, List<IcebergFile> files) {
        IcebergColumns columns =
                files.isEmpty() ? IcebergColumns.of(schema) : files.getFirst().columns();
        List<IcebergFile.Identity> identities =
                files.stream().map(IcebergFile::identity).toList();
        return tables.table(
                name, identities, columns.listed(schema, declared), List.of(FileGroup.of(List.copyOf(files))));
    }

    /** All data files of a snapshot, in the order of its table's rows. */
    public List<IcebergFile> files(TableMetadata metadata, @Nullable Snapshot snapshot) {
        return snapshot == null
                ? List.of()
                : snapshotFiles(metadata, snapshot).dataManifests().stream()
                        .flatMap(manifest -> manifest.files().stream())
                        .toList();
    }

    /** The locations of the live data or delete files in a manifest. It needs no table, and caches nothing. */
    public List<String> pathsIn(ManifestFile manifest) {
        return parse(manifest.path(), () -> {
            var paths = new ArrayList<String>();
            try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, io, null)
                    : ManifestFiles.readDeleteManifest(manifest, io, null)) {
                files.select(List.of(DataFile.FILE_PATH.name())).forEach(file -> paths.add(file.location()));
            }
            SnapshotFiles.requireWhole(manifest, paths.size());
            return paths;
        });
    }

    /** A file that is in no manifest yet. */
    public IcebergFile file(DataFile file, PartitionSpec spec, List<DeleteFile> deleteFiles) {
        return new IcebergFile(this, IcebergColumns.of(spec.schema()), file, spec, () -> deleteFiles);
    }

    private SnapshotFiles snapshotFiles(TableMetadata metadata, Snapshot snapshot) {
        return new SnapshotFiles(
                this, metadata, parse(metadata.location(), () -> IcebergColumns.of(metadata)), snapshot);
    }

    ListedTables tables() {
        return tables;
    }

    DeleteReader deletes() {
        return deletes;
    }

    /** Where the file is now that metadata knows by {@code recorded}. */
    public String resolve(String recorded) {
        return io.resolve(recorded);
    }

    <T> T parse(String recorded, Callable<T> parser) {
        return io.parse(recorded, parser);
    }

    StoredFile locate(ContentFile<?> file) {
        if (file.keyMetadata() != null) {
            throw unsupported(resolve(file.location()), "encryption");
        }
        return io.locate(file.location());
    }

    StoredFile locateParquet(ContentFile<?> file) {
        if (file.format() != FileFormat.PARQUET) {
            throw unsupported(resolve(file.location()), "file format " + file.format());
        }
        return locate(file);
    }

    static SheafException unsupported(String location, String feature) {
        return new SheafException(
                ErrorKind.UNSUPPORTED, "Cannot read '" + location + "': Iceberg's " + feature + " is not supported");
    }
}
