package dev.sheaf.datasource.parquet.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.PendingFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to one Parquet file, with statistics and a page index. The file appears whole at {@link #finish};
 * closing without it leaves nothing behind, and an older file of that name untouched. For one thread at a time.
 *
 * {@snippet :
 * try (var writer = ParquetWriter.create(path, fields, Map.of("compression", "zstd"), memory)) {
 *     batches.forEach(writer::write);
 *     long rows = writer.finish();
 * }
 * }
 */
public final class ParquetWriter implements BatchWriter {
    private static final int NO_PADDING = 0;

    private final List<ShreddedColumn> columns = new ArrayList<>();
    private final List<StoredColumn> leaves = new ArrayList<>();
    private final MessageType schema;
    private final WriteOptions options;
    private final ParquetProperties properties;
    private final MemoryReservation memory;
    private final PendingFile pending;
    private final DraftOutput draft;
    private final ParquetFileWriter file;
    private @Nullable RowGroupBuffer rowGroup;
    private long rows;

    private ParquetWriter(PendingFile pending, List<Field> fields, WriteOptions options, MemoryReservation memory)
            throws IOException {
        for (Field field : fields) {
            columns.add(new ShreddedColumn(field, leaves.size()));
            leaves.addAll(columns.getLast().leaves());
        }
        this.schema = new MessageType(
                "schema", columns.stream().<Type>map(ShreddedColumn::type).toList());
        this.options = options;
        this.properties = properties(options);
        this.memory = memory;
        this.pending = pending;
        this.draft = new DraftOutput(pending);
        this.file = new ParquetFileWriter(
                draft, schema, ParquetFileWriter.Mode.CREATE, Long.MAX_VALUE, NO_PADDING, null, properties);
        file.start();
    }

    /**
     * Starts a file that is to become {@code target}.
     *
     * @param options those of {@code COPY ... TO}, by their names in lower case: {@code row_group_size}
     *     (rows), {@code compression}, {@code bloom_filter_columns} (names between commas), {@code page_size} (bytes)
     *     and {@code page_rows}
     * @param memory whose owner pays for the row group that is being filled, until the writer closes
     */
    public static ParquetWriter create(
            Path target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        requireDistinctNames(fields);
        var pending = new PendingFile(target);
        try {
            return new ParquetWriter(pending, fields, WriteOptions.parse(options, fields), memory.sibling());
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
    }

    private static void requireDistinctNames(List<Field> fields) {
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.name().toLowerCase(Locale.ROOT))) {
                throw new SheafException(
                        ErrorKind.NAME, "Cannot write two columns named " + field.name() + ": rename one with AS");
            }
        }
    }

    private static ParquetProperties properties(WriteOptions options) {
        ParquetProperties.Builder properties = ParquetProperties.builder()
                .withPageSize(options.pageBytes())
                .withPageRowCountLimit(options.pageRows())
                .withSizeStatisticsEnabled(false);
        for (String column : options.bloomFilterColumns()) {
            properties.withBloomFilterNDV(column, options.rowGroupRows());
        }
        return properties.build();
    }

    @Override
    public void write(Batch batch) {
        int[] live = batch.rows().rows();
        for (int i = 0; i < batch.count(); i++) {
            if (rowGroup == null) {
                rowGroup = new RowGroupBuffer(columns, schema, properties, new PageCompressor(options.codec()));
            }
            rowGroup.add(batch.columns(), live[i]);
            if (rowGroup.rows() == options.rowGroupRows()) {
                endRowGroup();
            }
        }
        rows += batch.count();
        if (rowGroup != null) {
            memory.reserve(Math.max(0, rowGroup.allocatedBytes() - memory.held()));
        }
    }

    private void endRowGroup() {
        if (rowGroup != null) {
            try {
                rowGroup.writeTo(file);
            } catch (IOException cause) {
                throw pending.failure(cause);
            }
            rowGroup = null;
        }
    }

    @Override
    public long finish() {
        endRowGroup();
        try {
            file.end(Map.of());
            if (leaves.stream().anyMatch(StoredColumn::isInterval)) {
                IntervalAnnotations.repair(pending.draft());
            }
            pending.publish();
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
        return rows;
    }

    @Override
    public void close() {
        memory.close();
        try {
            try (draft) {
                file.close();
            } finally {
                pending.discard();
            }
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
    }
}
