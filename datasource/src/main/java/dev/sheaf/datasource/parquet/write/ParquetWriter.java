package dev.sheaf.datasource.parquet.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.FileOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Writes batches to one Parquet file, with statistics and a page index. The file appears whole at {@link #finish};
 * closing without it leaves nothing behind, and an older file of that name untouched. For one thread at a time.
 *
 * {@snippet :
 * try (var writer = ParquetWriter.create(target, fields, Map.of("compression", "zstd"), memory)) {
 *     batches.forEach(writer::write);
 *     long rows = writer.finish();
 * }
 * }
 */
public final class ParquetWriter implements BatchWriter {
    private final FileOutput pending;
    private final IntervalAnnotations draft;
    private final ParquetEncoder encoder;

    private ParquetWriter(FileOutput pending, List<Field> fields, WriteOptions options, MemoryReservation memory)
            throws IOException {
        this.pending = pending;
        this.draft = new IntervalAnnotations(pending.create());
        this.encoder = new ParquetEncoder(
                draft, fields.stream().map(FileField::of).toList(), options, memory, TaskRunner.HERE);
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
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        requireDistinctNames(fields);
        try {
            return new ParquetWriter(target, fields, WriteOptions.parse(options, fields), memory);
        } catch (IOException cause) {
            throw target.failure(cause);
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

    @Override
    public void write(Batch batch) {
        try {
            encoder.write(batch);
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
    }

    @Override
    public long finish() {
        try {
            encoder.endRows();
            if (encoder.hasIntervals()) {
                draft.holdFooter();
            }
            long rows = encoder.finish().rows();
            pending.publish();
            return rows;
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
    }

    @Override
    public void close() {
        encoder.close();
        try {
            try {
                draft.close();
            } finally {
                pending.discard();
            }
        } catch (IOException cause) {
            throw pending.failure(cause);
        }
    }
}
