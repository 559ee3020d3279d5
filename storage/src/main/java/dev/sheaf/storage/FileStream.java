package dev.sheaf.storage;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** An open file, read from front to back. */
public final class FileStream extends InputStream {
    private final FileInput input;
    private long position;

    public FileStream(FileInput input) {
        this.input = SequentialInput.of(input);
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        int count = Math.min(length, available());
        input.read(position, ByteBuffer.wrap(target, offset, count));
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public long skip(long count) {
        long skipped = Math.clamp(count, 0, input.file().size() - position);
        position += skipped;
        return skipped;
    }

    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, input.file().size() - position);
    }

    @Override
    public void close() {
        input.close();
    }
}
