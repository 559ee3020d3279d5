package dev.sheaf.datasource.parquet;

import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.Map;

/** A file, some of whose indexes are at hand. It does not own {@code rest}, which has everything else. */
record IndexedInput(Map<ByteRange, byte[]> indexes, FileInput rest) implements FileInput {
    @Override
    public StoredFile file() {
        return rest.file();
    }

    @Override
    public void read(long position, ByteBuffer target) {
        for (Map.Entry<ByteRange, byte[]> index : indexes.entrySet()) {
            ByteRange range = index.getKey();
            if (range.start() <= position && position + target.remaining() <= range.end()) {
                target.put(index.getValue(), (int) (position - range.start()), target.remaining());
                return;
            }
        }
        rest.read(position, target);
    }

    @Override
    public void close() {}
}
