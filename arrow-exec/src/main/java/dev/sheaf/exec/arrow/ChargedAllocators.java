package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Makes Arrow allocators that charge every buffer to the memory budget before it exists. */
public final class ChargedAllocators {
    private ChargedAllocators() {}

    public static BufferAllocator create(MemoryReservation memory) {
        return new RootAllocator(listener(memory), Long.MAX_VALUE);
    }

    static AllocationListener listener(MemoryReservation memory) {
        return new Charger(memory);
    }

    private record Charger(MemoryReservation memory) implements AllocationListener {
        @Override
        public void onPreAllocation(long size) {
            memory.reserve(size);
        }

        @Override
        public void onRelease(long size) {
            memory.release(size);
        }
    }
}
