package dev.sheaf.datasource.ipc;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.arrow.ArrowFileSchema;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SequentialInput;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An indexed file or stream.
 *
 * @param messages for each section, the offsets of the dictionaries that it starts with, and of its own messages
 * @param ends for each section, where its last message ends
 */
record IpcFile(
        Storage storage, StoredFile file, ArrowFileSchema schema, long rows, List<List<Long>> messages, List<Long> ends)
        implements ArrowFile {
    private static final long SECTION_BYTES = 110;
    private static final long OFFSET_BYTES = 32;

    @Override
    public List<Column> columns() {
        return schema.columns();
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rows);
    }

    @Override
    public long ownBytes() {
        return MetadataSize.FILE_BYTES
                + messages.stream()
                        .mapToLong(section -> SECTION_BYTES + OFFSET_BYTES * section.size())
                        .sum();
    }

    @Override
    public int sections() {
        return messages.size();
    }

    @Override
    public ArrowReader open(int section, List<Integer> wanted, BufferAllocator allocator) {
        FileInput input = SequentialInput.upTo(storage.open(file), ends.get(section));
        return new IpcReader(input, schema.stored(), wanted, messages.get(section), allocator);
    }
}
