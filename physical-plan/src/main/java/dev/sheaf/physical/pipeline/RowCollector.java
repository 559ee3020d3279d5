package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A sink that keeps every row: in a buffer for each worker, and at the end in one. */
public final class RowCollector implements Sink {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final List<Part> parts = new ArrayList<>();

    private record Part(RowBuffer rows, MemoryReservation memory) {}

    public RowCollector(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
    }

    /** A buffer for one worker to fill. */
    public synchronized RowBuffer newPart() {
        MemoryReservation partMemory = memory.child();
        parts.add(new Part(new RowBuffer(types, 0, partMemory), partMemory));
        return parts.getLast().rows();
    }

    @Override
    public BatchConsumer open(Worker worker) {
        RowBuffer rows = newPart();
        return batch -> {
            rows.append(batch.columns(), batch.rows());
            return true;
        };
    }

    /** Call once, when the workers are done. */
    public synchronized RowBuffer combine() {
        parts.sort(Comparator.comparingInt(part -> part.rows().size()));
        RowBuffer all = parts.isEmpty()
                ? new RowBuffer(types, 0, memory)
                : parts.removeLast().rows();
        while (!parts.isEmpty()) {
            Part part = parts.removeLast();
            all.appendAll(part.rows());
            part.memory().close();
        }
        return all;
    }
}
