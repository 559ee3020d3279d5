package dev.sheaf.datasource.dataset;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Stopped;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.LocalCopy;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.arrow.dataset.file.FileFormat;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.JniLoader;
import org.apache.arrow.dataset.jni.NativeMemoryPool;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.dataset.scanner.Scanner;
import org.apache.arrow.dataset.source.Dataset;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads some columns of one ORC file through Arrow Dataset, which needs it on the disk. Call {@link DatasetLibrary#require} first. */
final class DatasetReader extends ArrowReader {
    private static final int BATCH_ROWS = 8 * Batch.CAPACITY;

    /** What is to be closed, the newest first. */
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private final ArrowReader batches;
    private final Runnable checkVersion;

    /** The native code opens the file by its name, so each read is followed by a check that it is the same version. */
    DatasetReader(Storage storage, StoredFile file, Schema columns, BufferAllocator allocator) throws IOException {
        super(allocator);
        checkVersion = () -> storage.open(file).close();
        checkVersion.run();
        try {
            String[] names = columns.getFields().stream().map(Field::getName).toArray(String[]::new);
            Dataset dataset =
                    keep(keep(factory(keep(LocalCopy.of(file)), allocator)).finish(columns));
            Scanner scanner = keep(dataset.newScan(new ScanOptions(BATCH_ROWS, Optional.of(names))));
            batches = keep(scanner.scanBatches());
        } catch (IOException | RuntimeException e) {
            AutoCloseables.close(e, resources);
            throw e instanceof RuntimeException unchecked ? failure(unchecked) : (IOException) e;
        }
    }

    static Schema schema(StoredFile file) throws IOException {
        try (LocalCopy copy = LocalCopy.of(file);
                BufferAllocator allocator = new RootAllocator();
                FileSystemDatasetFactory factory = factory(copy, allocator)) {
            return factory.inspect();
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    private static FileSystemDatasetFactory factory(LocalCopy copy, BufferAllocator allocator) throws IOException {
        try {
            JniLoader.get().ensureLoaded();
        } catch (LinkageError | RuntimeException e) {
            throw new IOException("the native library of Arrow Dataset does not load on this platform: " + e, e);
        }
        return new FileSystemDatasetFactory(allocator, NativeMemoryPool.getDefault(), FileFormat.ORC, copy.uri());
    }

    private <T extends AutoCloseable> T keep(T resource) {
        resources.push(resource);
        return resource;
    }

    /** The native code reports a bad file by a bare {@code RuntimeException}. */
    private static IOException failure(RuntimeException cause) {
        if (cause instanceof SheafException || cause instanceof Stopped) {
            throw cause;
        }
        return new IOException(cause.getMessage(), cause);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        try {
            boolean hasBatch = batches.loadNextBatch();
            checkVersion.run();
            return hasBatch;
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
        return batches.getVectorSchemaRoot();
    }

    @Override
    protected Schema readSchema() throws IOException {
        return getVectorSchemaRoot().getSchema();
    }

    @Override
    public long bytesRead() {
        return batches.bytesRead();
    }

    @Override
    protected void closeReadSource() throws IOException {
        try {
            AutoCloseables.close(resources);
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
