package dev.sheaf.datasource.parquet.write;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a table format records of a finished file.
 *
 * @param leaves those that have an id and lie in no list or map
 */
public record EncodedFile(long rows, long bytes, List<Long> rowGroupOffsets, List<Leaf> leaves) {
    /**
     * One leaf over all row groups. Its bounds are whole values, as the boxed number or the {@code byte[]} of the physical
     * type, and null if it has no value. They may be NaN if it has one.
     *
     * @param nans -1 unless they were counted
     */
    public record Leaf(
            int id,
            long bytes,
            long nulls,
            long nans,
            @Nullable Object min,
            @Nullable Object max) {}

    static EncodedFile of(ParquetMetadata footer, long bytes) {
        List<BlockMetaData> groups = footer.getBlocks();
        List<ColumnDescriptor> columns = footer.getFileMetaData().getSchema().getColumns();
        var leaves = new ArrayList<Leaf>();
        for (int i = 0; i < columns.size(); i++) {
            Type type = columns.get(i).getPrimitiveType();
            if (type.getId() != null && columns.get(i).getMaxRepetitionLevel() == 0) {
                leaves.add(leaf(type, groups, i));
            }
        }
        return new EncodedFile(
                groups.stream().mapToLong(BlockMetaData::getRowCount).sum(),
                bytes,
                groups.stream().map(BlockMetaData::getStartingPos).toList(),
                leaves);
    }

    private static Leaf leaf(Type type, List<BlockMetaData> groups, int ordinal) {
        Statistics<?> all = Statistics.createStats(type);
        long bytes = 0;
        for (BlockMetaData group : groups) {
            ColumnChunkMetaData chunk = group.getColumns().get(ordinal);
            all.mergeStatistics(chunk.getStatistics());
            bytes += chunk.getTotalSize();
        }
        return new Leaf(
                type.getId().intValue(),
                bytes,
                all.getNumNulls(),
                all.isNanCountSet() ? all.getNanCount() : -1,
                all.hasNonNullValue() ? plain(all.genericGetMin()) : null,
                all.hasNonNullValue() ? plain(all.genericGetMax()) : null);
    }

    private static Object plain(Object value) {
        return value instanceof Binary bytes ? bytes.getBytes() : value;
    }
}
