package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.listed.ListedFile;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/** A data file of a snapshot, with the delete files that apply to it. */
public final class IcebergFile implements ListedFile {
    private final IcebergReader reader;
    private final IcebergColumns columns;
    private final DataFile file;
    private final PartitionSpec spec;
    private final Supplier<List<DeleteFile>> deletes;

    /** Equal for the same rows. */
    record Identity(String location, List<DeleteReader.Identity> deletes) {}

    IcebergFile(
            IcebergReader reader,
            IcebergColumns columns,
            DataFile file,
            PartitionSpec spec,
            Supplier<List<DeleteFile>> deletes) {
        this.reader = reader;
        this.columns = columns;
        this.file = file;
        this.spec = spec;
        this.deletes = deletes;
    }

    public DataFile dataFile() {
        return file;
    }

    public List<DeleteFile> deleteFiles() {
        return deletes.get();
    }

    public IcebergFile withDeleteFiles(List<DeleteFile> others) {
        return new IcebergFile(reader, columns, file, spec, () -> others);
    }

    IcebergColumns columns() {
        return columns;
    }

    Identity identity() {
        return new Identity(
                reader.resolve(file.location()),
                deleteFiles().stream().map(reader.deletes()::identity).toList());
    }

    @Override
    public StoredFile locate() {
        return reader.locateParquet(file);
    }

    @Override
    public long rowCount() {
        return file.recordCount();
    }

    @Override
    public BitSet deletedRows() {
        return reader.deletes().rowsDeletedIn(this);
    }

    @Override
    public @Nullable Scalar constant(ListedField column) {
        for (int i = 0; i < spec.fields().size(); i++) {
            PartitionField partition = spec.fields().get(i);
            if (partition.sourceId() == column.id()
                    && partition.transform().isIdentity()
                    && isKept(i)
                    && !columns.isRounded(column)) {
                return partition(i, column.loggedType());
            }
        }
        return null;
    }

    /** The library reads no partition values for a column that has since been dropped. */
    private boolean isKept(int position) {
        return spec.schema().findField(spec.fields().get(position).sourceId()) != null;
    }

    private Scalar partition(int position, DataType type) {
        return IcebergTypes.scalar(file.partition().get(position, Object.class), type);
    }

    private PartitionBounds partitions() {
        return new PartitionBounds(
                spec, (position, type) -> isKept(position) ? Bounds.of(partition(position, type)) : Bounds.UNKNOWN);
    }

    @Override
    public Bounds bounds(ListedField field) {
        Scalar constant = constant(field);
        if (constant != null) {
            return Bounds.of(constant);
        }
        Long nulls = metric(file.nullValueCounts(), field);
        if (nulls != null && nulls == file.recordCount()) {
            return Bounds.ONLY_NULL;
        }
        if (columns.isRounded(field)) {
            return Bounds.UNKNOWN;
        }
        Range range = IcebergTypes.range(
                metric(file.lowerBounds(), field), metric(file.upperBounds(), field), field.loggedType());
        Bounds ofPartition = range.equals(Range.ALL) ? partitions().bounds(field) : Bounds.UNKNOWN;
        if (!ofPartition.equals(Bounds.UNKNOWN)) {
            return ofPartition;
        }
        Long nans = metric(file.nanValueCounts(), field);
        return IcebergTypes.bounds(nulls == null || nulls != 0, range, nans == null || nans != 0, field.loggedType());
    }

    private static <T> @Nullable T metric(@Nullable Map<Integer, T> byId, ListedField field) {
        return byId == null ? null : byId.get(field.id());
    }

    @Override
    public boolean mayContain(ListedField field, Scalar value) {
        return columns.isRounded(field) || partitions().mayContain(field, value);
    }
}
