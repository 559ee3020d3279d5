package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** A file on the local disk, for code that can read nothing else. That of a remote file stays until this is closed. */
public final class LocalCopy implements AutoCloseable {
    private final Path path;
    private final Runnable release;
    private final AtomicBoolean isClosed = new AtomicBoolean();

    LocalCopy(Path path, Runnable release) {
        this.path = path;
        this.release = release;
    }

    /** A local file is its own copy. */
    public static LocalCopy of(StoredFile file) {
        RemoteObject remote = file.remote();
        return remote == null ? new LocalCopy(Path.of(file.path()), () -> {}) : remote.download(file);
    }

    public String uri() {
        return path.toUri().toASCIIString();
    }

    /** Closing the input closes this. Each read opens the copy, so that interrupting one reader harms no other. */
    FileInput open(StoredFile file) {
        return new FileInput() {
            @Override
            public StoredFile file() {
                return file;
            }

            @Override
            public void read(long position, ByteBuffer target) {
                Checkpoint.pass();
                try (FileChannel channel = FileChannel.open(path).position(position)) {
                    while (target.hasRemaining()) {
                        if (channel.read(target) < 0) {
                            throw file.error("it ends before byte " + (channel.position() + target.remaining()));
                        }
                    }
                } catch (IOException e) {
                    throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
                }
            }

            @Override
            public void close() {
                LocalCopy.this.close();
            }
        };
    }

    @Override
    public void close() {
        if (!isClosed.getAndSet(true)) {
            release.run();
        }
    }
}
