package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.memory.CacheMemory;
import dev.sheaf.exec.memory.HeapLayout;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Page buffers that one database keeps between scans, because a fresh megabyte costs zeroing, page faults and, outside
 * the heap, a wait for the collector. A buffer is charged to a query while it is taken; idle ones count as
 * a cache, of at most {@link #IDLE_BYTES} on the heap and as much again outside it. Thread-safe.
 */
public final class BufferPool {
    private static final long IDLE_BYTES = 32 << 20;

    /** Smaller arrays are cheaper to allocate than to look for. */
    private static final int MIN_POOLED_BYTES = 32 << 10;

    private final Shelf heap;
    private final Shelf direct;

    public BufferPool(MemoryBudget budget) {
        heap = new Shelf(ByteBuffer::allocate, MIN_POOLED_BYTES, budget);
        direct = new Shelf(ByteBuffer::allocateDirect, 0, budget);
    }

    /** A buffer of at least {@code size} bytes with any contents, which is charged to {@code memory}. */
    ByteBuffer take(int size, boolean isDirect, MemoryReservation memory) {
        return isDirect ? direct.take(Math.max(size, MIN_POOLED_BYTES), memory) : heap.take(size, memory);
    }

    void giveBack(ByteBuffer buffer, MemoryReservation memory) {
        memory.releaseArray(buffer.capacity(), 1);
        (buffer.isDirect() ? direct : heap).put(buffer);
    }

    /** Keeps idle buffers up to this share of {@link #IDLE_BYTES}. */
    public void resize(double share) {
        heap.resize(share);
        direct.resize(share);
    }

    private static final class Shelf {
        private final IntFunction<ByteBuffer> allocator;
        private final int minimumSize;

        /** Oldest first. */
        private final List<ByteBuffer> idle = new ArrayList<>();

        private final CacheMemory idleMemory;
        private long idleLimit = IDLE_BYTES;

        Shelf(IntFunction<ByteBuffer> allocator, int minimumSize, MemoryBudget budget) {
            this.idleMemory = budget.cache(this::evict);
            this.allocator = allocator;
            this.minimumSize = minimumSize;
        }

        ByteBuffer take(int size, MemoryReservation memory) {
            ByteBuffer found = size < minimumSize ? null : removeBestFit(size);
            // The pages of a column are about one size, so a little room saves growing again.
            int capacity = found == null ? size + size / 8 : found.capacity();
            memory.reserve(memory.footprint(capacity));
            return found == null ? allocator.apply(capacity) : found;
        }

        private synchronized @Nullable ByteBuffer removeBestFit(int size) {
            int best = -1;
            long bestCapacity = 2L * size;
            for (int i = 0; i < idle.size(); i++) {
                int capacity = idle.get(i).capacity();
                if (capacity >= size && capacity <= bestCapacity) {
                    best = i;
                    bestCapacity = capacity;
                }
            }
            if (best < 0) {
                return null;
            }
            idleMemory.release(HeapLayout.footprint(bestCapacity));
            return idle.remove(best);
        }

        synchronized void put(ByteBuffer buffer) {
            long bytes = HeapLayout.footprint(buffer.capacity());
            if (buffer.capacity() >= minimumSize && bytes <= idleLimit) {
                evict(idleMemory.held() + bytes - idleLimit);
                if (idleMemory.tryReserve(bytes)) {
                    idle.add(buffer);
                }
            }
        }

        synchronized void resize(double share) {
            idleLimit = (long) (IDLE_BYTES * share);
            evict(idleMemory.held() - idleLimit);
        }

        private synchronized void evict(long bytes) {
            long target = idleMemory.held() - bytes;
            while (idleMemory.held() > target && !idle.isEmpty()) {
                idleMemory.release(HeapLayout.footprint(idle.removeFirst().capacity()));
            }
        }
    }
}
