package dev.sheaf.storage;

import java.nio.ByteBuffer;

/**
 * An open file, read by position. Several threads may read a remote one at once, and interrupting one stops
 * its request alone. A local one belongs to one thread at a time.
 */
public interface FileInput extends AutoCloseable {
    StoredFile file();

    /** Fills what remains of {@code target}, or fails. A direct buffer saves a copy. */
    void read(long position, ByteBuffer target);

    /** Reads a range, which may come unchecked from the file itself, into a new array. */
    default byte[] read(long position, int length) {
        if (position < 0 || length < 0 || length > file().size() - position) {
            throw file().error(length + " bytes at offset " + position + " lie outside the file");
        }
        byte[] bytes = new byte[length];
        read(position, ByteBuffer.wrap(bytes));
        return bytes;
    }

    @Override
    void close();
}
