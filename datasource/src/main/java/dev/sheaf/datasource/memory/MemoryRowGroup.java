package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.exec.type.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** Consecutive rows of a table, with a chunk for each column. Versions share the row groups in which they do not differ. */
final class MemoryRowGroup {
    private final List<TableChunk> chunks;
    private final int rows;
    private final AtomicInteger holders = new AtomicInteger(1);

    private MemoryRowGroup(List<TableChunk> chunks, int rows) {
        this.chunks = chunks;
        this.rows = rows;
    }

    /** Takes over the chunk that {@code columns} gives for each field, also if it fails at a later one. */
    static MemoryRowGroup of(int width, int rows, IntFunction<TableChunk> columns) {
        var chunks = new ArrayList<TableChunk>(width);
        try {
            for (int field = 0; field < width; field++) {
                chunks.add(columns.apply(field));
            }
            return new MemoryRowGroup(chunks, rows);
        } catch (RuntimeException | Error failure) {
            chunks.forEach(TableChunk::release);
            throw failure;
        }
    }

    int rows() {
        return rows;
    }

    HeldChunk chunk(int field) {
        return chunks.get(field).held();
    }

    boolean mayContain(int field, Scalar value) {
        return chunks.get(field).mayContain(value);
    }

    TableChunk share(int field) {
        return chunks.get(field).retain();
    }

    long textBytes() {
        return chunks.stream().mapToLong(chunk -> chunk.held().textBytes()).sum();
    }

    MemoryRowGroup retain() {
        holders.incrementAndGet();
        return this;
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            chunks.forEach(TableChunk::release);
        }
    }
}
