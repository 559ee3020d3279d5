package dev.sheaf.iceberg.commit;

import dev.sheaf.iceberg.read.IcebergHistory;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The snapshots of a stored table up to those of {@code metadata}, the archived ones included. */
record StoredHistory(Warehouse warehouse, String name, TableMetadata metadata) implements TableHistory {
    Stream<Snapshot> snapshots() {
        Stream<Snapshot> archived = warehouse.archive().apply(metadata.uuid()).stream()
                .filter(snapshot -> snapshot.sequenceNumber() <= metadata.lastSequenceNumber()
                        && metadata.snapshot(snapshot.snapshotId()) == null);
        return Stream.concat(archived, metadata.snapshots().stream())
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber));
    }

    @Override
    public List<Commit> commits() {
        return snapshots().map(IcebergHistory::commitOf).toList();
    }

    @Override
    public Optional<Table> at(long version) {
        return snapshots()
                .filter(snapshot -> snapshot.snapshotId() == version || snapshot.sequenceNumber() == version)
                .findFirst()
                .map(this::table);
    }

    private Table table(Snapshot snapshot) {
        Schema schema = Objects.requireNonNullElse(metadata.schemasById().get(snapshot.schemaId()), metadata.schema());
        return warehouse
                .reader()
                .table(name, metadata, snapshot, schema, StoredSchema.declaredFields(schema, metadata.properties()))
                .withHistory(this);
    }
}
