package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** The encoded and compressed pages of the row group that is being filled. */
final class RowGroupBuffer {
    private final List<ShreddedColumn> columns;
    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore store;
    private final ColumnWriter[] writers;
    private long rows;

    RowGroupBuffer(
            List<ShreddedColumn> columns, MessageType schema, ParquetProperties properties, PageCompressor compressor) {
        this.columns = columns;
        pages = ColumnChunkPageWriteStore.builder()
                .withSchema(schema)
                .withCompressorProvider(_ -> compressor)
                .withAllocator(properties.getAllocator())
                .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(properties.getPageWriteChecksumEnabled())
                .build();
        store = properties.newColumnWriteStore(schema, pages, pages);
        writers = schema.getColumns().stream().map(store::getColumnWriter).toArray(ColumnWriter[]::new);
    }

    /** Row by row, because parquet-java ends pages only between whole records. */
    void add(Vector[] vectors, int row) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).write(vectors[i], row, writers);
        }
        store.endRecord();
        rows++;
    }

    long rows() {
        return rows;
    }

    long allocatedBytes() {
        return store.getAllocatedSize();
    }

    /** The last call. */
    void writeTo(ParquetFileWriter file) throws IOException {
        file.startBlock(rows);
        store.flush();
        pages.flushToFileWriter(file);
        file.endBlock();
        store.close();
        pages.close();
    }
}
