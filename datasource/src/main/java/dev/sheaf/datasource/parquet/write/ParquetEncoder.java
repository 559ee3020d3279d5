package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into the bytes of one Parquet file, with statistics and a page index. For one thread at a time.
 *
 * <p>Rows wait, leaf by leaf, until there are enough for a page. Then each leaf is encoded and compressed as a task of
 * its own. Values are encoded here, a vector at a time; page headers, indexes and the footer are parquet-java's.
 */
public final class ParquetEncoder implements AutoCloseable {
    /** A chunk's first page is its trial of a dictionary, which is wasted work for a column of distinct values. */
    private static final int MAX_FIRST_PAGE_ROWS = 10 * Batch.CAPACITY;

    private static final int NO_PADDING = 0;
    private static final long MAX_WAITING_BYTES = 32 << 20;
    private static final int WAITING_SHARE_OF_BUDGET = 32;

    /** Fewer values are encoded sooner than handed to other threads. */
    private static final int MIN_VALUES_FOR_TASKS = 1 << 15;

    private final List<ShreddedColumn> columns = new ArrayList<>();
    private final List<LeafEntries> leaves = new ArrayList<>();
    private final MessageType schema;
    private final WriteOptions options;
    private final ParquetProperties properties =
            ParquetProperties.builder().withSizeStatisticsEnabled(false).build();
    private final TaskRunner tasks;
    private final MemoryReservation memory;
    private final CountedOutput output;
    private final ParquetFileWriter file;
    private final Selection slice = new Selection();
    private @Nullable RowGroup rowGroup;
    private int waitingRows;
    private long waitingBytes;

    /** The one that is being filled. */
    private static final class RowGroup {
        final ColumnChunkPageWriteStore store;
        final List<ChunkWriter> chunks;
        final MemoryReservation pages;
        long rows;

        RowGroup(ColumnChunkPageWriteStore store, List<ChunkWriter> chunks, MemoryReservation pages) {
            this.store = store;
            this.chunks = chunks;
            this.pages = pages;
        }
    }

    /**
     * @param out is closed by {@link #finish}, and otherwise by the caller
     * @param owner pays for the row group that is being filled, until this is closed
     */
    public ParquetEncoder(
            OutputStream out, List<FileField> fields, WriteOptions options, MemoryReservation owner, TaskRunner tasks)
            throws IOException {
        this.memory = owner.sibling();
        for (FileField field : fields) {
            columns.add(new ShreddedColumn(field, memory));
            leaves.addAll(columns.getLast().leaves());
        }
        this.schema = new MessageType(
                "schema", columns.stream().<Type>map(ShreddedColumn::type).toList());
        this.options = options;
        this.tasks = tasks;
        this.output = new CountedOutput(out);
        this.file = new ParquetFileWriter(
                output, schema, ParquetFileWriter.Mode.CREATE, Long.MAX_VALUE, NO_PADDING, null, properties);
        file.start();
    }

    /** Adds the live rows of a borrowed batch. Columns after those of the file are ignored. */
    public void write(Batch batch) throws IOException {
        for (int done = 0; done < batch.count(); done += slice.count()) {
            RowGroup group = rowGroup == null ? startRowGroup() : rowGroup;
            boolean isFirstPage = group.rows == waitingRows;
            int pageRows = isFirstPage ? Math.min(options.pageRows(), MAX_FIRST_PAGE_ROWS) : options.pageRows();
            long room = Math.min(pageRows - waitingRows, options.rowGroupRows() - group.rows);
            slice.setSlice(batch.rows(), done, (int) Math.min(room, batch.count() - done));
            for (int i = 0; i < columns.size(); i++) {
                columns.get(i).add(batch.column(i), slice);
            }
            group.rows += slice.count();
            waitingRows += slice.count();
            waitingBytes +=
                    new Batch(batch.columns(), slice).textBytes() + (long) Long.BYTES * leaves.size() * slice.count();
            if (slice.count() == room
                    || waitingBytes > Math.min(MAX_WAITING_BYTES, memory.budgetLimit() / WAITING_SHARE_OF_BUDGET)) {
                writePages(group);
            }
            if (group.rows == options.rowGroupRows() || group.pages.held() > options.rowGroupBytes()) {
                endRowGroup(group);
            }
        }
    }

    private RowGroup startRowGroup() {
        var compressor = new PageCompressor(options.codec());
        ColumnChunkPageWriteStore store = ColumnChunkPageWriteStore.builder()
                .withSchema(schema)
                .withCompressorProvider(_ -> compressor)
                .withAllocator(properties.getAllocator())
                .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(properties.getPageWriteChecksumEnabled())
                .build();
        MemoryReservation pages = memory.child();
        List<ChunkWriter> chunks = schema.getColumns().stream()
                .map(leaf -> new ChunkWriter(leaf, store, options, pages))
                .toList();
        rowGroup = new RowGroup(store, chunks, pages);
        return rowGroup;
    }

    private void writePages(RowGroup group) {
        if (waitingRows == 0) {
            return;
        }
        boolean isWorthTasks = leaves.size() > 1 && (long) waitingRows * leaves.size() >= MIN_VALUES_FOR_TASKS;
        (isWorthTasks ? tasks : TaskRunner.HERE).run(leaves.size(), leaf -> {
            try {
                group.chunks.get(leaf).write(leaves.get(leaf));
            } catch (IOException e) {
                throw new UncheckedIOException("Pages are made in memory", e);
            }
            leaves.get(leaf).clear();
        });
        waitingRows = 0;
        waitingBytes = 0;
        long allocated =
                group.chunks.stream().mapToLong(ChunkWriter::allocatedBytes).sum();
        group.pages.reserve(Math.max(0, allocated - group.pages.held()));
    }

    private void endRowGroup(RowGroup group) throws IOException {
        writePages(group);
        for (ChunkWriter chunk : group.chunks) {
            chunk.finish();
        }
        file.startBlock(group.rows);
        group.store.flushToFileWriter(file);
        file.endBlock();
        group.store.close();
        group.pages.close();
        rowGroup = null;
    }

    /** The bytes of the row groups that are complete. */
    public long bytesWritten() {
        return output.getPos();
    }

    /** Writes the last row group. */
    void endRows() throws IOException {
        if (rowGroup != null) {
            endRowGroup(rowGroup);
        }
    }

    /** Writes the footer, and closes the stream. */
    public EncodedFile finish() throws IOException {
        endRows();
        file.end(Map.of());
        return EncodedFile.of(file.getFooter(), output.getPos());
    }

    boolean hasIntervals() {
        return leaves.stream().anyMatch(leaf -> leaf.column().isInterval());
    }

    @Override
    public void close() {
        memory.close();
    }
}
