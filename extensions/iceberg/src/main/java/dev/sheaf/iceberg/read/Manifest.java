package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.FileGroup;
import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.apache.iceberg.PartitionSpec;

/** The data files of one manifest, which its entry in the manifest list may rule out unread. */
record Manifest(SnapshotFiles snapshot, ManifestFile entry, PartitionSpec spec) implements FileGroup {
    @Override
    public List<IcebergFile> files() {
        return snapshot.filesOf(entry);
    }

    @Override
    public boolean isAtHand() {
        return snapshot.isAtHand(entry);
    }

    /** Version 1 may leave the counts out. */
    @Override
    public int fileCount() {
        return entry.addedFilesCount() == null || entry.existingFilesCount() == null
                ? files().size()
                : entry.addedFilesCount() + entry.existingFilesCount();
    }

    @Override
    public long rowCount() {
        return entry.addedRowsCount() == null || entry.existingRowsCount() == null
                ? files().stream().mapToLong(IcebergFile::rowCount).sum()
                : entry.addedRowsCount() + entry.existingRowsCount();
    }

    @Override
    public Bounds bounds(ListedField field) {
        return snapshot.columns().isRounded(field)
                ? Bounds.UNKNOWN
                : new PartitionBounds(spec, this::summary).bounds(field);
    }

    @Override
    public boolean mayContain(ListedField field, Scalar value) {
        return snapshot.columns().isRounded(field) || new PartitionBounds(spec, this::summary).mayContain(field, value);
    }

    private Bounds summary(int position, DataType type) {
        List<PartitionFieldSummary> summaries = entry.partitions();
        if (summaries == null || position >= summaries.size()) {
            return Bounds.UNKNOWN;
        }
        PartitionFieldSummary summary = summaries.get(position);
        Range range = IcebergTypes.range(summary.lowerBound(), summary.upperBound(), type);
        return IcebergTypes.bounds(summary.containsNull(), range, !Boolean.FALSE.equals(summary.containsNaN()), type);
    }
}
