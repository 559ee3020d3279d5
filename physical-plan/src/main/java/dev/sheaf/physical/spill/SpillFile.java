package dev.sheaf.physical.spill;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A temporary file that only its owner can read, for any number of threads. It is opened to be deleted on close, which
 * on POSIX systems unlinks it at once, so that not even a killed process leaves it behind.
 */
final class SpillFile implements AutoCloseable {
    private final Path directory;
    private final FileChannel channel;
    private final AtomicLong size = new AtomicLong();

    SpillFile(Path directory) {
        this.directory = directory;
        try {
            Path file = Files.createTempFile(Files.createDirectories(directory), "sheaf-", ".spill");
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure("create", e);
        }
    }

    /** Returns the offset at which the bytes were written. */
    long append(ByteBuffer bytes) {
        long offset = size.getAndAdd(bytes.remaining());
        try {
            for (long position = offset; bytes.hasRemaining(); ) {
                position += channel.write(bytes, position);
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
        return offset;
    }

    ByteBuffer read(long offset, int length) {
        var bytes = ByteBuffer.allocate(length);
        try {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes, offset + bytes.position()) < 0) {
                    throw new EOFException("it is truncated");
                }
            }
        } catch (IOException e) {
            throw failure("read", e);
        }
        return bytes.flip();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure("close", e);
        }
    }

    private SheafException failure(String action, IOException cause) {
        return new SheafException(
                ErrorKind.FILE,
                "Cannot " + action + " a spill file in temp_directory " + directory + ": " + cause,
                cause);
    }
}
