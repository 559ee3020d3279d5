package dev.sheaf.iceberg.write;

import dev.sheaf.datasource.parquet.write.EncodedFile;
import dev.sheaf.datasource.parquet.write.FileField;
import dev.sheaf.datasource.parquet.write.ParquetEncoder;
import dev.sheaf.datasource.parquet.write.WriteOptions;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.iceberg.read.IcebergTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** One Parquet file of a table that is being written. For one thread. */
final class ParquetFile implements AutoCloseable {
    private static final long MAX_ROW_GROUP_BYTES = 128 << 20;
    private static final int ROW_GROUP_SHARE_OF_BUDGET = 8;

    /** A file is full from here on. Deleted rows are kept as a set of 31-bit positions. */
    private static final long FULL_BYTES = 512 << 20;

    private static final long FULL_ROWS = 1 << 27;

    private final String location;
    private final OutputStream out;
    private final ParquetEncoder encoder;
    private long rows;

    ParquetFile(NewFiles files, Schema schema, MemoryReservation memory, TaskRunner workers) {
        location = files.dataLocation("parquet");
        var options =
                WriteOptions.within(Math.min(MAX_ROW_GROUP_BYTES, memory.budgetLimit() / ROW_GROUP_SHARE_OF_BUDGET));
        List<FileField> fields = withIds(IcebergTypes.fields(schema), schema.columns());
        try {
            out = files.create(location);
            encoder = new ParquetEncoder(out, fields, options, memory, workers);
        } catch (IOException e) {
            throw NewFiles.failure(location, e);
        }
    }

    private static List<FileField> withIds(List<Field> fields, List<NestedField> schema) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new FileField(
                        fields.get(i),
                        schema.get(i).fieldId(),
                        schema.get(i).isRequired(),
                        withIds(
                                fields.get(i).type().children(),
                                IcebergTypes.children(schema.get(i).type()))))
                .toList();
    }

    String location() {
        return location;
    }

    void write(Batch batch) {
        try {
            encoder.write(batch);
            rows += batch.count();
        } catch (IOException e) {
            throw NewFiles.failure(location, e);
        }
    }

    boolean isFull() {
        return rows >= FULL_ROWS || encoder.bytesWritten() >= FULL_BYTES;
    }

    EncodedFile finish() {
        try {
            return encoder.finish();
        } catch (IOException e) {
            throw NewFiles.failure(location, e);
        }
    }

    @Override
    public void close() {
        encoder.close();
        try {
            out.close();
        } catch (IOException _) {
            // A file that is wanted was closed when it was finished.
        }
    }
}
