package dev.sheaf.datasource.parquet.write;

import dev.sheaf.storage.PendingFile;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** The file under a Parquet writer, which after a failure of its own no longer closes it. */
final class DraftOutput implements OutputFile, Closeable {
    private final PendingFile pending;
    private @Nullable PositionOutputStream stream;

    DraftOutput(PendingFile pending) {
        this.pending = pending;
    }

    @Override
    public PositionOutputStream create(long blockSize) throws IOException {
        stream = new Counted(new BufferedOutputStream(pending.create()));
        return stream;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
        return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }

    @Override
    public void close() throws IOException {
        if (stream != null) {
            stream.close();
        }
    }

    private static final class Counted extends DelegatingPositionOutputStream {
        private long position;

        Counted(OutputStream out) {
            super(out);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int next) throws IOException {
            super.write(next);
            position++;
        }

        @Override
        public void write(byte[] bytes) throws IOException {
            write(bytes, 0, bytes.length);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            super.write(bytes, offset, length);
            position += length;
        }
    }
}
