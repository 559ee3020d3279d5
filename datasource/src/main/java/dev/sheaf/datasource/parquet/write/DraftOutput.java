package dev.sheaf.datasource.parquet.write;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** The file under a Parquet writer, which after a failure of its own no longer closes it. */
final class DraftOutput extends LocalOutputFile implements Closeable {
    private @Nullable PositionOutputStream stream;

    DraftOutput(Path path) {
        super(path);
    }

    @Override
    public PositionOutputStream create(long blockSize) throws IOException {
        stream = super.create(blockSize);
        return stream;
    }

    @Override
    public void close() throws IOException {
        if (stream != null) {
            stream.close();
        }
    }
}
