package dev.sheaf.datasource.parquet.write;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * Repairs a file's interval columns as it passes. Beside their converted type, parquet-java gives them the logical type
 * UNKNOWN, which tells other readers that every value is NULL.
 */
final class IntervalAnnotations extends OutputStream {
    /** The footer's little-endian length, and the magic number. */
    private static final int TAIL_BYTES = 8;

    private final OutputStream file;
    private @Nullable ByteArrayOutputStream held;

    IntervalAnnotations(OutputStream file) {
        this.file = file;
    }

    /** Keeps back all that follows, which ends with the footer, and repairs that on closing. */
    void holdFooter() {
        held = new ByteArrayOutputStream();
    }

    @Override
    public void write(int value) throws IOException {
        (held == null ? file : held).write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        (held == null ? file : held).write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        byte[] end = held == null ? new byte[0] : held.toByteArray();
        held = null;
        try (file) {
            if (end.length > 0) {
                writeRepaired(end);
            }
        }
    }

    private void writeRepaired(byte[] end) throws IOException {
        int tail = end.length - TAIL_BYTES;
        int start = tail - Integer.reverseBytes(ByteBuffer.wrap(end).getInt(tail));
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(end, start, tail - start));
        footer.getSchema().stream()
                .filter(column -> column.getConverted_type() == ConvertedType.INTERVAL)
                .forEach(SchemaElement::unsetLogicalType);
        var bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        file.write(end, 0, start);
        bytes.writeTo(file);
        new DataOutputStream(file).writeInt(Integer.reverseBytes(bytes.size()));
        file.write(ParquetFileWriter.MAGIC);
    }
}
