package dev.sheaf.datasource.parquet;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The one file that a worker has open, however many its table has. It counts the bytes that no request does. */
final class OpenFile implements AutoCloseable {
    private final Storage storage;
    private final LongAdder bytesRead;
    private @Nullable FileInput current;

    OpenFile(Storage storage, LongAdder bytesRead) {
        this.storage = storage;
        this.bytesRead = bytesRead;
    }

    /** The input stays valid until another file is asked for. */
    FileInput of(StoredFile file) {
        if (current == null || !current.file().equals(file)) {
            close();
            FileInput input = storage.open(file);
            current = file.isReadByRequests() ? input : new Counting(input, bytesRead);
        }
        return current;
    }

    @Override
    public void close() {
        FileInput closing = current;
        current = null;
        if (closing != null) {
            closing.close();
        }
    }

    private record Counting(FileInput input, LongAdder bytesRead) implements FileInput {
        @Override
        public StoredFile file() {
            return input.file();
        }

        @Override
        public void read(long position, ByteBuffer target) {
            bytesRead.add(target.remaining());
            input.read(position, target);
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
