package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** The row group at {@code index} of one of a table's files. */
public record TableRowGroup(TableFile file, int index) {
    public long rowCount() {
        return file.footer().rowCount(index);
    }

    /** The position in the file of its first row. */
    public long firstRow() {
        return IntStream.range(0, index).mapToLong(file.footer()::rowCount).sum();
    }

    /** About what a field takes once it is decoded: its pages without compression, and at least a byte for each row. */
    public long decodedBytes(int field) {
        return file.canRead(field) ? Math.max(uncompressedBytes(file.stored(field)), rowCount()) : 0;
    }

    private long uncompressedBytes(@Nullable FileColumn column) {
        return switch (column) {
            case LeafColumn leaf -> {
                ColumnMetaData chunk = file.footer().chunk(index, leaf).getMeta_data();
                yield chunk == null ? 0 : chunk.getTotal_uncompressed_size();
            }
            case NestedColumn nested ->
                nested.leaves().mapToLong(this::uncompressedBytes).sum();
            case null, default -> 0;
        };
    }

    /** Null if the file lacks the field, or it is nested. */
    @Nullable
    ColumnChunk chunk(int field) {
        LeafColumn column = file.column(field);
        return column == null ? null : file.footer().chunk(index, column);
    }
}
