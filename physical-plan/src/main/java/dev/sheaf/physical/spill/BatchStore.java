package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.metrics.Metrics;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps batches until each is taken, once. They stay in memory while half the budget is free, because the operators
 * that cannot spill need the rest, and go to a file otherwise. Thread-safe.
 */
public final class BatchStore implements AutoCloseable {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final Path tempDirectory;
    private final Metrics metrics;
    private @Nullable SpillFile file;

    /** What {@link #take} needs to return a batch. */
    public sealed interface Ticket {}

    private record Resident(Batch batch, long bytes) implements Ticket {}

    private record Spilled(long offset, int length) implements Ticket {}

    public BatchStore(List<DataType> types, MemoryReservation memory, Path tempDirectory, Metrics metrics) {
        this.types = types;
        this.memory = memory;
        this.tempDirectory = tempDirectory;
        this.metrics = metrics;
    }

    public Ticket put(Batch batch) {
        MemoryReservation footprint = MemoryReservation.unbudgeted();
        Batch copy = RowBuffer.copyOf(batch, types, footprint);
        if (memory.reserveIfPlentiful(footprint.held())) {
            return new Resident(copy, footprint.held());
        }
        ByteBuffer bytes = BatchCodec.encode(copy, footprint.held());
        int length = bytes.remaining();
        metrics.counter("bytes_spilled").add(length);
        return new Spilled(file().append(bytes), length);
    }

    /** A batch of flat columns and a dense selection, which is the caller's to keep. */
    public Batch take(Ticket ticket) {
        return switch (ticket) {
            case Resident(Batch batch, long bytes) -> {
                memory.release(bytes);
                yield batch;
            }
            case Spilled(long offset, int length) -> BatchCodec.decode(file().read(offset, length), types);
        };
    }

    private synchronized SpillFile file() {
        if (file == null) {
            file = new SpillFile(tempDirectory);
        }
        return file;
    }

    /** Call when no batch is being put or taken. */
    @Override
    public synchronized void close() {
        memory.close();
        if (file != null) {
            file.close();
        }
    }
}
