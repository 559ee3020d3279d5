package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.List;
import java.util.Set;

/** Copies the wanted members out of rows while a survey goes over them. The outcome is that of a {@link KeyFilter}. */
final class KeptMembers {
    private final Set<String> keys;
    private final TextChunk chunk;
    private final MemoryReservation memory;
    private byte[] kept = {};
    private int length;

    KeptMembers(List<String> keys, TextChunk chunk, MemoryReservation memory) {
        this.keys = Set.copyOf(keys);
        this.chunk = chunk;
        this.memory = memory;
    }

    boolean wants(String key) {
        return keys.contains(key);
    }

    void startRow() {
        put('{');
    }

    /** Adds a key and its value, which lie between these positions in the chunk. */
    void add(int from, int to) {
        if (kept[length - 1] != '{') {
            put(',');
        }
        kept = memory.grow(kept, (long) length + to - from);
        System.arraycopy(chunk.data(), from, kept, length, to - from);
        length += to - from;
    }

    void endRow() {
        put('}');
    }

    private void put(char mark) {
        kept = length < kept.length ? kept : memory.grow(kept, length + 1L);
        kept[length++] = (byte) mark;
    }

    /** A series of objects. */
    TextChunk rows() {
        return new TextChunk(chunk.offset(), kept, length);
    }
}
