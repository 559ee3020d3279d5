package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/** The row group at {@code index} of one of a table's files. */
public record TableRowGroup(TableFile file, int index) {
    public long rowCount() {
        return file.footer().rowCount(index);
    }

    /** Null if the file lacks the field, or it is nested. */
    @Nullable
    ColumnChunk chunk(int field) {
        LeafColumn column = file.column(field);
        return column == null ? null : file.footer().chunk(index, column);
    }
}
