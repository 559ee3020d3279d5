package dev.sheaf.datasource.held;

import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One worker's {@link ChunkWindow} for each field of a table, made when it is first needed. */
public final class ChunkWindows {
    private final ArrowLayout layout = new ArrowLayout();
    private final @Nullable ChunkWindow[] windows;
    private final MemoryReservation memory;

    public ChunkWindows(int fieldCount, MemoryReservation memory) {
        this.windows = new ChunkWindow[fieldCount];
        this.memory = memory;
    }

    /** See {@link ChunkWindow#read}. */
    public Vector read(int field, HeldChunk chunk, long firstRow, Selection rows) {
        return of(field, chunk).read(chunk, firstRow, rows);
    }

    /** See {@link ChunkWindow#dictionary}. */
    public @Nullable DictionaryVector dictionary(int field, HeldChunk chunk) {
        return of(field, chunk).dictionary(chunk);
    }

    private ChunkWindow of(int field, HeldChunk chunk) {
        ChunkWindow window = windows[field];
        if (window == null) {
            window = new ChunkWindow(chunk.type(), layout, memory);
            windows[field] = window;
        }
        return window;
    }
}
