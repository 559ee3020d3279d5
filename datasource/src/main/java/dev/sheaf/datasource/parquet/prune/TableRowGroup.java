package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.ChunkStatistics;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.prune.Bounds;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/** The row group at {@code index} of one of a table's files. */
public record TableRowGroup(TableFile file, int index) {
    public long rowCount() {
        return file.footer().rowGroups().get(index).getNum_rows();
    }

    /** Null if the file lacks the field, or it is nested. */
    @Nullable
    ColumnChunk chunk(int field) {
        LeafColumn column = file.column(field);
        return column == null ? null : file.footer().chunk(index, column);
    }

    /** In the file's own type. A field that the file lacks is NULL in every row. */
    ChunkStatistics statistics(int field) {
        if (file.stored(field) instanceof NestedColumn) {
            return new ChunkStatistics(Bounds.UNKNOWN, false, false, -1);
        }
        LeafColumn column = file.column(field);
        return column == null
                ? new ChunkStatistics(Bounds.ONLY_NULL, false, false, rowCount())
                : file.footer().statistics(column).get(index);
    }
}
