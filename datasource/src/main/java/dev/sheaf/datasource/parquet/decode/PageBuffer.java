package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryReservation;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A pooled buffer that grows to the largest page that it has held. Growing does not keep the contents. */
final class PageBuffer {
    /** The largest page, compressed or not. */
    static final int MAX_BYTES = 1 << 30;

    /** Spare bytes after the contents, so that decoders can load a whole word at any offset within them. */
    private static final int SLACK = 2 * Long.BYTES;

    private final BufferPool pool;
    private final MemoryReservation memory;
    private final boolean isDirect;
    private @Nullable ByteBuffer buffer;

    PageBuffer(BufferPool pool, MemoryReservation memory, boolean isDirect) {
        this.pool = pool;
        this.memory = memory;
        this.isDirect = isDirect;
    }

    /** Room for {@code size} bytes, from position 0 to the limit. */
    ByteBuffer buffer(long size) {
        if (size > MAX_BYTES) {
            throw new PageException(
                    ErrorKind.RESOURCE, "has a page of " + size + " bytes, over the limit of " + MAX_BYTES, null);
        }
        if (buffer == null || buffer.capacity() < size + SLACK) {
            release();
            buffer = pool.take((int) size + SLACK, isDirect, memory);
        }
        return buffer.clear().limit((int) size);
    }

    byte[] array(long size) {
        return buffer(size).array();
    }

    void release() {
        if (buffer != null) {
            pool.giveBack(buffer, memory);
            buffer = null;
        }
    }
}
