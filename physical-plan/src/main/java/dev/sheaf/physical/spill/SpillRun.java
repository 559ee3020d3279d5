package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Rows on disk, in the order in which they were written. Any number of threads may read them, any number of times. */
public final class SpillRun implements AutoCloseable {
    private final Spiller spiller;
    private final List<DataType> types;
    private final List<Block> blocks;
    private final AtomicBoolean closed = new AtomicBoolean();

    SpillRun(Spiller spiller, List<DataType> types, List<Block> blocks) {
        this.spiller = spiller;
        this.types = types;
        this.blocks = blocks;
    }

    public long rows() {
        return blocks.stream().mapToLong(Block::rows).sum();
    }

    /** The size before compression, which is about what the rows take in a {@link RowBuffer} without spare room. */
    public long bytes() {
        return blocks.stream().mapToLong(Block::plainBytes).sum();
    }

    /** How many batches a reader gives. */
    public int blocks() {
        return blocks.size();
    }

    public int rowsOfBlock(int block) {
        return blocks.get(block).rows();
    }

    public RunReader read(MemoryReservation memory) {
        return read(0, blocks.size(), memory);
    }

    /** Reads blocks {@code from} to {@code to - 1}, so that a run can be cut into morsels. */
    public RunReader read(int from, int to, MemoryReservation memory) {
        if (closed.get()) {
            throw new IllegalStateException("The run is closed");
        }
        return new RunReader(spiller, types, blocks.subList(from, to), memory);
    }

    /** Frees its part of the file. Call when no reader needs it. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            blocks.forEach(spiller::free);
        }
    }
}
