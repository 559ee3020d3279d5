package dev.sheaf.database.arrow;

import dev.sheaf.database.result.QueryControl;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A session's Arrow allocator and the readers that use it. Every buffer is charged to the budget before it exists. */
public final class ArrowMemory implements AutoCloseable {
    private final BufferAllocator allocator;
    private final Set<QueryControl> beingRead = ConcurrentHashMap.newKeySet();

    public ArrowMemory(MemoryReservation memory) {
        allocator = ChargedAllocators.create(memory);
    }

    public ArrowReader read(QueryOutput output) {
        QueryControl control = output.control();
        beingRead.add(control);
        control.whenClosed(() -> beingRead.remove(control));
        return ArrowResultReader.open(output, allocator);
    }

    /** Closes the readers. Throws if the application still holds a buffer that it took from one. */
    @Override
    public void close() {
        beingRead.forEach(QueryControl::close);
        allocator.close();
    }
}
