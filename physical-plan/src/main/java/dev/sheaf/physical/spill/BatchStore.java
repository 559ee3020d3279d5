package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.List;

/**
 * Keeps batches until each is taken, once. They stay in memory while half the budget is free, because operators do more
 * with the rest, and go to a file otherwise. Thread-safe.
 */
public final class BatchStore implements AutoCloseable {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final Spiller spiller;

    /** What {@link #take} needs to return a batch. */
    public sealed interface Ticket {}

    private record Resident(Batch batch, long bytes) implements Ticket {}

    private record Spilled(Block block) implements Ticket {}

    /** Closes {@code memory} and {@code spiller} when it is closed. */
    public BatchStore(List<DataType> types, MemoryReservation memory, Spiller spiller) {
        this.types = types;
        this.memory = memory;
        this.spiller = spiller;
    }

    /** {@code batch} must have a row. */
    public Ticket put(Batch batch) {
        long bytes = BatchCodec.length(batch.columns(), batch.rows(), 0, batch.count());
        long footprint = bytes + excessOfVectors(batch, bytes);
        if (memory.reserveIfPlentiful(footprint)) {
            return new Resident(RowBuffer.copyOf(batch, types, MemoryReservation.unbudgeted()), footprint);
        }
        return write(batch, bytes);
    }

    /** What a copy takes beyond a block of {@code bytes}: a start for each string, and the heap's rounding of the text. */
    private long excessOfVectors(Batch batch, long bytes) {
        boolean isRounded = memory.footprint(bytes) > bytes;
        long excess = 0;
        for (int column = 0; column < types.size(); column++) {
            if (types.get(column).isBytes()) {
                long text = isRounded ? batch.textBytes(column) : 0;
                excess += (long) batch.count() * Integer.BYTES + memory.footprint(text) - text;
            }
        }
        return excess;
    }

    /** A ticket to use in place of {@code ticket}, whose batch is on disk. If this fails, the old one stays valid. */
    public Ticket spill(Ticket ticket) {
        if (!(ticket instanceof Resident(Batch batch, long footprint))) {
            return ticket;
        }
        Ticket spilled = write(batch, BatchCodec.length(batch.columns(), batch.rows(), 0, batch.count()));
        memory.release(footprint);
        return spilled;
    }

    private Ticket write(Batch batch, long bytes) {
        return new Spilled(spiller.write(batch.columns(), batch.rows(), 0, batch.count(), bytes));
    }

    /** A batch of flat columns and a dense selection, which is the caller's to keep. */
    public Batch take(Ticket ticket) {
        Batch batch = peek(ticket);
        discard(ticket);
        return batch;
    }

    /** As {@link #take}, but the ticket stays valid. */
    public Batch peek(Ticket ticket) {
        return switch (ticket) {
            case Resident resident -> resident.batch();
            case Spilled(Block block) -> load(block);
        };
    }

    /** Frees a batch that nobody will take. */
    public void discard(Ticket ticket) {
        switch (ticket) {
            case Resident resident -> memory.release(resident.bytes());
            case Spilled(Block block) -> spiller.free(block);
        }
    }

    private Batch load(Block block) {
        var plain = new byte[block.plainBytes()];
        spiller.read(block, plain);
        FlatVector[] columns = types.stream()
                .map(type -> FlatVector.allocate(type, block.rows(), MemoryReservation.unbudgeted()))
                .toArray(FlatVector[]::new);
        return BatchCodec.decode(plain, block.rows(), columns);
    }

    /** Call when no batch is being put or taken. */
    @Override
    public void close() {
        memory.close();
        spiller.close();
    }
}
