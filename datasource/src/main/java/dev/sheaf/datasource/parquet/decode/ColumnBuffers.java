package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of one column, which passes from chunk to chunk. Each part is allocated when it is first needed. */
final class ColumnBuffers {
    final LeafColumn column;
    final PageBuffer window;
    final PageBuffer page;
    final PageBuffer dictionaryPage;
    final PageEncodings encodings;

    /** Null unless the column is read as a leaf of a nested one. */
    final @Nullable EntryLevels levels;

    private final MemoryReservation memory;
    private final List<PageBuffer> buffers = new ArrayList<>();
    private @Nullable ChunkDictionary dictionary;
    private @Nullable FlatValues flat;

    ColumnBuffers(LeafColumn column, DecodeSpace workspace, @Nullable EntryLevels levels) {
        this.levels = levels;
        this.column = column;
        memory = workspace.memory.child();
        window = newBuffer(workspace.pool);
        page = newBuffer(workspace.pool);
        dictionaryPage = newBuffer(workspace.pool);
        encodings = new PageEncodings(column, workspace, newBuffer(workspace.pool), newBuffer(workspace.pool));
    }

    private PageBuffer newBuffer(BufferPool pool) {
        var buffer = new PageBuffer(pool, memory, false);
        buffers.add(buffer);
        return buffer;
    }

    ChunkDictionary dictionary() {
        if (dictionary == null) {
            dictionary = new ChunkDictionary(column, memory);
        }
        return dictionary;
    }

    FlatValues flat() {
        if (flat == null) {
            flat = new FlatValues(column, memory);
        }
        return flat;
    }

    void release() {
        buffers.forEach(PageBuffer::release);
        memory.close();
    }
}
