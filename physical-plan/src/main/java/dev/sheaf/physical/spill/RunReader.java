package dev.sheaf.physical.spill;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a run, for one thread at a time. It holds about twice the largest block until it ends or is closed. */
public final class RunReader implements AutoCloseable {
    private final Spiller spiller;
    private final MemoryReservation memory;
    private Iterator<Block> blocks;
    private byte[] plain;
    private FlatVector[] columns;

    RunReader(Spiller spiller, List<DataType> types, List<Block> blocks, MemoryReservation parent) {
        this.spiller = spiller;
        this.blocks = blocks.iterator();
        memory = parent.child();
        int rows = blocks.stream().mapToInt(Block::rows).max().orElse(0);
        try {
            plain = memory.bytes(
                    blocks.stream().mapToInt(Block::plainBytes).max().orElse(0));
            columns = types.stream()
                    .map(type -> FlatVector.allocate(type, rows, memory))
                    .toArray(FlatVector[]::new);
        } catch (SheafException e) {
            memory.close();
            throw e;
        }
    }

    /** The next block as flat columns with a dense selection, valid until the next call, or null at the end. */
    public @Nullable Batch next() {
        if (!blocks.hasNext()) {
            close();
            return null;
        }
        Block block = blocks.next();
        spiller.read(block, plain);
        return BatchCodec.decode(plain, block.rows(), columns);
    }

    @Override
    public void close() {
        blocks = Collections.emptyIterator();
        plain = new byte[0];
        columns = new FlatVector[0];
        memory.close();
    }
}
