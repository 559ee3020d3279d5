package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The snapshots that one metadata file keeps. A version is a sequence number, or a snapshot id where there are none. */
public record IcebergHistory(IcebergReader reader, String name, TableMetadata metadata) implements TableHistory {
    public ListedTable current() {
        return table(metadata.currentSnapshot(), metadata.schema());
    }

    private ListedTable table(@Nullable Snapshot snapshot, Schema schema) {
        return reader.table(name, metadata, snapshot, schema, IcebergTypes.fields(schema))
                .withHistory(this);
    }

    private static long version(Snapshot snapshot) {
        return snapshot.sequenceNumber() > 0 ? snapshot.sequenceNumber() : snapshot.snapshotId();
    }

    @Override
    public List<Commit> commits() {
        return metadata.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).thenComparingLong(Snapshot::timestampMillis))
                .map(IcebergHistory::commitOf)
                .toList();
    }

    public static Commit commitOf(Snapshot snapshot) {
        return new Commit(
                version(snapshot),
                snapshot.snapshotId(),
                Instant.ofEpochMilli(snapshot.timestampMillis()),
                snapshot.operation());
    }

    @Override
    public Optional<Table> at(long version) {
        return Optional.ofNullable(metadata.snapshot(version))
                .or(() -> metadata.snapshots().stream()
                        .filter(snapshot -> version(snapshot) == version)
                        .findFirst())
                .map(this::withItsSchema);
    }

    private Table withItsSchema(Snapshot snapshot) {
        return table(snapshot, metadata.schemasById().getOrDefault(snapshot.schemaId(), metadata.schema()));
    }

    /** The snapshot log, unlike the snapshots, knows of rollbacks, and leaves out those of other branches. */
    @Override
    public Optional<Table> asOf(Instant time) {
        return metadata.snapshotLog().reversed().stream()
                .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(time))
                .findFirst()
                .map(entry -> metadata.snapshot(entry.snapshotId()))
                .map(this::withItsSchema);
    }
}
