package dev.sheaf.datasource.parquet.write;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Path;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/**
 * Repairs a finished file's interval columns. Beside their converted type, parquet-java gives them the logical type
 * UNKNOWN, which tells other readers that every value is NULL.
 */
final class IntervalAnnotations {
    /** The footer's little-endian length, and the magic number. */
    private static final int TAIL_BYTES = 8;

    private IntervalAnnotations() {}

    static void repair(Path path) throws IOException {
        try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            long tail = file.length() - TAIL_BYTES;
            file.seek(tail);
            long start = tail - Integer.reverseBytes(file.readInt());
            file.seek(start);
            FileMetaData footer =
                    Util.readFileMetaData(new BufferedInputStream(Channels.newInputStream(file.getChannel())));
            footer.getSchema().stream()
                    .filter(column -> column.getConverted_type() == ConvertedType.INTERVAL)
                    .forEach(SchemaElement::unsetLogicalType);
            var bytes = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, bytes);
            file.setLength(start);
            file.seek(start);
            file.write(bytes.toByteArray());
            file.writeInt(Integer.reverseBytes(bytes.size()));
            file.write(ParquetFileWriter.MAGIC);
        }
    }
}
