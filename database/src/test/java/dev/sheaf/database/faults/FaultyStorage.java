package dev.sheaf.database.faults;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.csv.CsvFormat;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.ipc.IpcFormat;
import dev.sheaf.datasource.parquet.ParquetFormat;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.LocalStorage;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Local files that fail to be listed, opened and read. */
final class FaultyStorage implements Storage {
    static final String REASON = "Input/output error";

    final AtomicInteger openFiles = new AtomicInteger();
    private final Storage real = new LocalStorage();
    private final Fault fault;

    FaultyStorage(Fault fault) {
        this.fault = fault;
    }

    /** {@code catalog}, but with {@code FROM 'location'} read from here, and with no cache of earlier reads. */
    Catalog under(Catalog catalog, MemoryBudget budget) {
        var uncached = new ColumnCache(budget);
        List<FileFormat> formats = List.of(
                new ParquetFormat(this, budget, uncached), new CsvFormat(budget, uncached), new IpcFormat(budget));
        InvocationHandler handler = (_, method, arguments) -> {
            if (!method.getName().equals("open")) {
                return method.invoke(catalog, arguments);
            }
            FileSet files = FileSet.list(this, List.of((String) arguments[0]));
            String name = files.files().getFirst().path();
            return formats.stream()
                    .filter(format -> format.extensions().stream().anyMatch(name::endsWith))
                    .findFirst()
                    .orElseThrow()
                    .open(files, ReadOptions.NONE);
        };
        return (Catalog) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Catalog.class}, handler);
    }

    @Override
    public List<StoredFile> list(String location) {
        List<StoredFile> files = real.list(location);
        files.forEach(this::mayFail);
        return files;
    }

    @Override
    public FileInput open(StoredFile file) {
        mayFail(file);
        FileInput input = real.open(file);
        openFiles.incrementAndGet();
        var isOpen = new AtomicBoolean(true);
        return new FileInput() {
            @Override
            public StoredFile file() {
                return file;
            }

            @Override
            public void read(long position, ByteBuffer target) {
                mayFail(file);
                input.read(position, target);
            }

            @Override
            public void close() {
                input.close();
                openFiles.addAndGet(isOpen.getAndSet(false) ? -1 : 0);
            }
        };
    }

    @Override
    public Optional<StoredFile> find(String path) {
        return real.find(path);
    }

    @Override
    public List<String> names(String folder) {
        return real.names(folder);
    }

    private void mayFail(StoredFile file) {
        if (fault.strikes()) {
            throw file.error(ErrorKind.FILE, REASON, new IOException(REASON));
        }
    }
}
