package dev.sheaf.physical.spill;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.TempFolder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of bytes in a temporary file that only its owner can read, for any number of threads. The file is made by the
 * first write. It is opened to be deleted on close, which on POSIX systems unlinks it at once, so that not even a
 * killed process leaves its data behind.
 */
final class SpillFile implements AutoCloseable {
    /** The JDK copies each transfer through a native buffer of its size, which the thread then keeps. */
    private static final int MAX_TRANSFER_BYTES = 128 << 10;

    private final SpillSpace space;
    private final String owner;
    private final FreeRanges holes = new FreeRanges();
    private @Nullable TempFolder directory;
    private @Nullable FileChannel channel;
    private long size;
    private boolean closed;

    SpillFile(SpillSpace space, String owner) {
        this.space = space;
        this.owner = owner;
    }

    /** Returns the offset at which the bytes were written. */
    long write(byte[] bytes, int length) {
        try {
            FileChannel file = channel();
            long offset = allocate(length);
            for (int done = 0; done < length; ) {
                done += file.write(slice(bytes, done, length), offset + done);
            }
            return offset;
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    void read(long offset, byte[] bytes, int length) {
        try {
            FileChannel file = channel();
            for (int done = 0; done < length; ) {
                int count = file.read(slice(bytes, done, length), offset + done);
                if (count < 0) {
                    throw new EOFException("it is truncated");
                }
                done += count;
            }
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    private static ByteBuffer slice(byte[] bytes, int from, int end) {
        return ByteBuffer.wrap(bytes, from, Math.min(end - from, MAX_TRANSFER_BYTES));
    }

    private synchronized long allocate(int length) {
        long offset = holes.take(length);
        if (offset < 0) {
            space.take(length, owner);
            offset = size;
            size += length;
        }
        return offset;
    }

    /** Lets a range that was written be written again. Does nothing once the file is closed. */
    synchronized void free(long offset, int length) {
        if (closed) {
            return;
        }
        long shortened = holes.free(offset, length, size);
        if (shortened < size) {
            space.giveBack(size - shortened);
            size = shortened;
            try {
                channel().truncate(size);
            } catch (IOException e) {
                throw failure("shorten", e);
            }
        }
    }

    private synchronized FileChannel channel() throws IOException {
        if (closed) {
            throw new IllegalStateException("The spill file of " + owner + " is closed");
        }
        if (channel == null) {
            directory = space.directory();
            channel = directory.openSpillFile();
        }
        return channel;
    }

    @Override
    public synchronized void close() {
        closed = true;
        space.giveBack(size);
        size = 0;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException _) {
            // The handle is gone all the same, and nobody wants the data that it could not flush.
        }
    }

    synchronized SheafException failure(String action, IOException cause) {
        if (cause instanceof ClosedByInterruptException) {
            return new SheafException(
                    ErrorKind.CANCELLED, "The query was cancelled: its reader was interrupted", cause);
        }
        return new SheafException(
                ErrorKind.FILE,
                owner + " cannot " + action + " its spill file in temp_directory " + directory + ": " + cause,
                cause);
    }
}
