package dev.sheaf;

import dev.sheaf.extension.FileStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A local folder as the remote store {@code far://data/}. It logs its reads, and can hold them up or refuse them. */
final class FolderStore implements FileStore {
    private static final String BUCKET = "data/";

    record Read(String name, long offset, long length) {}

    private final Path folder;
    private final Queue<Read> reads = new ConcurrentLinkedQueue<>();
    private final AtomicInteger held = new AtomicInteger();
    private volatile CountDownLatch gate = new CountDownLatch(0);
    private volatile Predicate<Read> isHeld = _ -> false;
    private volatile Predicate<Read> isRefused = _ -> false;

    private volatile boolean holdsListings;

    FolderStore(Path folder) {
        this.folder = folder;
    }

    @Override
    public List<Version> list(String prefix) throws IOException {
        if (holdsListings) {
            awaitRelease();
        }
        var versions = new ArrayList<Version>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String path = BUCKET + folder.relativize(file).toString().replace('\\', '/');
                if (path.startsWith(prefix)) {
                    versions.add(new Version(
                            path,
                            Files.size(file),
                            Files.getLastModifiedTime(file).toString()));
                }
            }
        }
        return versions;
    }

    @Override
    public InputStream read(Version file, long offset, long length) throws IOException {
        var read = new Read(file.path().substring(BUCKET.length()), offset, length);
        reads.add(read);
        if (isRefused.test(read)) {
            throw new FileSystemException(file.path(), null, "the store refuses");
        }
        if (isHeld.test(read)) {
            awaitRelease();
        }
        try (var input = new RandomAccessFile(folder.resolve(read.name()).toFile(), "r")) {
            byte[] bytes = new byte[(int) length];
            input.seek(offset);
            input.readFully(bytes);
            return new ByteArrayInputStream(bytes);
        }
    }

    private void awaitRelease() throws InterruptedIOException {
        held.incrementAndGet();
        try {
            gate.await();
        } catch (InterruptedException _) {
            throw new InterruptedIOException();
        } finally {
            held.decrementAndGet();
        }
    }

    /** Those since the last call. */
    List<Read> takeReads() {
        var taken = new ArrayList<Read>();
        for (Read read = reads.poll(); read != null; read = reads.poll()) {
            taken.add(read);
        }
        return taken;
    }

    boolean hasRead(String name) {
        return reads.stream().anyMatch(read -> read.name().equals(name));
    }

    /** Until {@link #release}. */
    void hold(Predicate<Read> which) {
        gate = new CountDownLatch(1);
        isHeld = which;
    }

    void holdListings() {
        gate = new CountDownLatch(1);
        holdsListings = true;
    }

    int held() {
        return held.get();
    }

    void release() {
        isHeld = _ -> false;
        gate.countDown();
    }

    void refuse(Predicate<Read> which) {
        isRefused = which;
    }
}
