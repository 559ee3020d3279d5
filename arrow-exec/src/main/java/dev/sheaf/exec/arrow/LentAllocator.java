package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferManager;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A charged allocator for the application's code, which may fail or be stopped while it holds buffers. Closing it frees
 * those through their reference counts, so that Arrow refuses a later access to one.
 */
public final class LentAllocator extends RootAllocator {
    private static final int LEAST_TO_SWEEP = 64;

    private final List<ReferenceManager> issued = new ArrayList<>();
    private int nextSweep = LEAST_TO_SWEEP;

    public LentAllocator(MemoryReservation memory) {
        super(ChargedAllocators.listener(memory), Long.MAX_VALUE);
    }

    @Override
    public ArrowBuf buffer(long size, @Nullable BufferManager manager) {
        ArrowBuf buffer = super.buffer(size, manager);
        if (size > 0) {
            remember(buffer.getReferenceManager());
        }
        return buffer;
    }

    private synchronized void remember(ReferenceManager references) {
        if (issued.size() >= nextSweep) {
            issued.removeIf(each -> each.getRefCount() == 0);
            nextSweep = Math.max(LEAST_TO_SWEEP, 2 * issued.size());
        }
        issued.add(references);
    }

    /** Throws if a child allocator still has buffers, which are out of its sight. */
    @Override
    public synchronized void close() {
        for (ReferenceManager references : issued) {
            if (references.getRefCount() > 0) {
                references.release(references.getRefCount());
            }
        }
        issued.clear();
        super.close();
    }
}
