package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** One worker's reader of a flat or a nested column, forward only within a row group. */
public sealed interface ColumnSource extends AutoCloseable
        permits ColumnReader, NestedColumnReader, VariantColumnReader {
    /** See {@link ColumnReader#read}. */
    Vector read(long firstRow, Selection rows);

    @Override
    void close();
}
