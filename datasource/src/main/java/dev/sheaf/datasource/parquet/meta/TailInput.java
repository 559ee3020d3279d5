package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A remote file whose last bytes come in one request, so that a footer's length and the footer itself share it. */
final class TailInput implements FileInput {
    private final FileInput input;
    private final long tailStart;
    private byte @Nullable [] tail;

    TailInput(FileInput input, int tailBytes) {
        this.input = input;
        tailStart = Math.max(input.file().size() - tailBytes, 0);
    }

    @Override
    public StoredFile file() {
        return input.file();
    }

    @Override
    public void read(long position, ByteBuffer target) {
        int before = Math.clamp(tailStart - position, 0, target.remaining());
        if (before > 0) {
            input.read(position, target.slice(target.position(), before));
            target.position(target.position() + before);
        }
        if (target.hasRemaining()) {
            tail = tail != null ? tail : input.read(tailStart, (int) (file().size() - tailStart));
            target.put(tail, (int) (position + before - tailStart), target.remaining());
        }
    }

    @Override
    public void close() {
        input.close();
    }
}
