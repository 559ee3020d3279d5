package dev.sheaf.iceberg.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The files of one snapshot. Each manifest is read when it is first needed, and once for all snapshots that have it. */
final class SnapshotFiles {
    /** About what an entry takes on the heap for itself, and for the metrics of each column. */
    private static final long ENTRY_BYTES = 700;

    private static final long METRICS_BYTES = 450;

    /** Equal for the same snapshot in the same place. */
    record Identity(String place, long snapshotId) {}

    private record DeleteIndexKey(Identity snapshot, Types.StructType schema) {}

    /** Entries inherit a sequence number from the manifest list, and their partitions are read in the current types. */
    private record ManifestKey(String location, long sequenceNumber, Types.StructType partitionType) {}

    private final IcebergReader reader;
    private final TableMetadata metadata;
    private final IcebergColumns columns;
    private final Identity identity;
    private final List<ManifestFile> manifests;
    private volatile @Nullable DeleteIndex deletes;

    SnapshotFiles(IcebergReader reader, TableMetadata metadata, IcebergColumns columns, Snapshot snapshot) {
        this.reader = reader;
        this.metadata = metadata;
        this.columns = columns;
        String list = Objects.requireNonNullElse(snapshot.manifestListLocation(), metadata.location());
        if (snapshot.keyId() != null) {
            throw IcebergReader.unsupported(reader.resolve(list), "encryption");
        }
        identity = new Identity(reader.resolve(list), snapshot.snapshotId());
        manifests = reader.tables()
                .cached(
                        identity,
                        () -> reader.parse(list, () -> inCommitOrder(snapshot.allManifests(reader.io()))),
                        all -> ENTRY_BYTES * all.size());
    }

    /** A manifest list has the newest first. Rows come in the order in which they were added, as far as that is known. */
    private static List<ManifestFile> inCommitOrder(List<ManifestFile> manifests) {
        return manifests.reversed().stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .sorted(Comparator.comparingLong(ManifestFile::minSequenceNumber))
                .toList();
    }

    Identity identity() {
        return identity;
    }

    IcebergColumns columns() {
        return columns;
    }

    List<Manifest> dataManifests() {
        return manifests.stream()
                .filter(manifest -> manifest.content() == ManifestContent.DATA)
                .map(manifest -> new Manifest(this, manifest, specOf(manifest)))
                .toList();
    }

    private PartitionSpec specOf(ManifestFile manifest) {
        return reader.parse(
                manifest.path(),
                () -> Objects.requireNonNull(
                        metadata.spec(manifest.partitionSpecId()), "its table has no such partition spec"));
    }

    boolean isAtHand(ManifestFile manifest) {
        return reader.tables().isCached(key(manifest));
    }

    List<IcebergFile> filesOf(ManifestFile manifest) {
        PartitionSpec spec = specOf(manifest);
        return entries(manifest, () -> ManifestFiles.read(manifest, reader.io(), metadata.specsById())).stream()
                .map(file -> new IcebergFile(
                        reader, columns, file, spec, () -> deletes().applyingTo(file)))
                .toList();
    }

    private DeleteIndex deletes() {
        DeleteIndex index = deletes;
        if (index == null) {
            var key = new DeleteIndexKey(identity, metadata.schema().asStruct());
            index = reader.tables().cached(key, this::indexDeletes, DeleteIndex::heapBytes);
            deletes = index;
        }
        return index;
    }

    private DeleteIndex indexDeletes() {
        return new DeleteIndex(
                metadata.specsById(),
                manifests.stream()
                        .filter(manifest -> manifest.content() == ManifestContent.DELETES)
                        .flatMap(manifest -> entries(
                                manifest,
                                () -> ManifestFiles.readDeleteManifest(manifest, reader.io(), metadata.specsById()))
                                .stream())
                        .toList());
    }

    private ManifestKey key(ManifestFile manifest) {
        return new ManifestKey(
                reader.resolve(manifest.path()),
                manifest.sequenceNumber(),
                specOf(manifest).partitionType());
    }

    private <F extends ContentFile<F>> List<F> entries(ManifestFile manifest, Supplier<ManifestReader<F>> opener) {
        if (manifest.keyMetadata() != null) {
            throw IcebergReader.unsupported(reader.resolve(manifest.path()), "encryption");
        }
        Callable<List<F>> parser = () -> {
            var files = new ArrayList<F>();
            try (ManifestReader<F> live = opener.get()) {
                live.forEach(files::add);
            }
            requireWhole(manifest, files.size());
            // A merged manifest has the newest first, too.
            files.sort(Comparator.comparing(ContentFile::dataSequenceNumber, Comparator.nullsFirst(Long::compare)));
            return List.copyOf(files);
        };
        return reader.tables().cached(key(manifest), () -> reader.parse(manifest.path(), parser), SnapshotFiles::bytes);
    }

    /** Avro ends quietly where a file was cut short. */
    static void requireWhole(ManifestFile manifest, int files) throws IOException {
        Integer added = manifest.addedFilesCount();
        Integer existing = manifest.existingFilesCount();
        if (added != null && existing != null && files != added + existing) {
            throw new IOException("it has " + files + " files, but should have " + (added + existing));
        }
    }

    private static long bytes(List<? extends ContentFile<?>> files) {
        return files.stream()
                .mapToLong(file -> ENTRY_BYTES
                        + (file.valueCounts() == null
                                ? 0
                                : METRICS_BYTES * file.valueCounts().size()))
                .sum();
    }
}
