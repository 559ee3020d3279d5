package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The footer of one version of a Parquet file. It holds a schema that it shares with other files, and four bytes for
 * each chunk, so that a table can keep the footers of all its files. Thread-safe.
 *
 * <p>Every row group has a row count that is not negative, and one chunk for each leaf. Offsets are still unchecked.
 * Asking for chunks may read the file, and fails if it has changed.
 */
public final class Footer {
    private final StoredFile file;
    private final FileSchema schema;
    private final ChunkMetadata chunks;
    private final long rowCount;

    Footer(StoredFile file, FileSchema schema, ChunkMetadata chunks) {
        this.file = file;
        this.schema = schema;
        this.chunks = chunks;
        long rows = 0;
        for (FooterParser.Group group : chunks.groups()) {
            rows += group.rowCount();
            int leaves = group.offsets().length - 1;
            if (group.rowCount() < 0 || rows < 0 || leaves != schema.leafCount()) {
                throw file.error("the footer is corrupt: a row group has " + group.rowCount() + " rows and " + leaves
                        + " of " + schema.leafCount() + " columns");
            }
        }
        rowCount = rows;
    }

    /** A chunk's first byte. Some writers give 0 for no dictionary, and some point the data offset at it. */
    public static long startOf(ColumnMetaData metadata) {
        long dictionary = metadata.getDictionary_page_offset();
        long data = metadata.getData_page_offset();
        return dictionary > 0 && dictionary < data ? dictionary : data;
    }

    public StoredFile file() {
        return file;
    }

    FileSchema schema() {
        return schema;
    }

    Footer withSchema(FileSchema other) {
        return new Footer(file, other, chunks);
    }

    /** About what it holds on the heap, its schema aside. */
    public long ownBytes() {
        return MetadataSize.FILE_BYTES + chunks.heapBytes();
    }

    public List<FileColumn> columns() {
        return schema.columns();
    }

    /** The id that the writer gave to one of the {@link #columns}, or to a field of a struct within one. */
    public @Nullable Integer fieldId(FileColumn column) {
        return schema.fieldIds().get(column);
    }

    /** The sum over the row groups. Some writers leave the file's own count at zero. */
    public long rowCount() {
        return rowCount;
    }

    public int rowGroupCount() {
        return chunks.groups().size();
    }

    public long rowCount(int rowGroup) {
        return chunks.groups().get(rowGroup).rowCount();
    }

    public ColumnChunk chunk(int rowGroup, LeafColumn column) {
        return chunks.chunk(rowGroup, column.ordinal());
    }

    /** The chunks of one row group, each parsed only when the stream reaches it. */
    public Stream<ColumnChunk> chunks(int rowGroup) {
        return IntStream.range(0, schema.leafCount()).mapToObj(leaf -> chunks.chunk(rowGroup, leaf));
    }

    /** A column's chunk in each row group. */
    public List<ColumnChunk> chunks(LeafColumn column) {
        return chunks.column(column.ordinal());
    }

    public StatisticsReader statisticsReader(LeafColumn column) {
        return new StatisticsReader(schema.header(), column);
    }

    /** A column's statistics in each row group, in its type in this file. */
    public List<ChunkStatistics> statistics(LeafColumn column) {
        StatisticsReader reader = statisticsReader(column);
        List<ColumnChunk> stored = chunks(column);
        return IntStream.range(0, stored.size())
                .mapToObj(group -> reader.ofChunk(stored.get(group).getMeta_data(), rowCount(group)))
                .toList();
    }
}
