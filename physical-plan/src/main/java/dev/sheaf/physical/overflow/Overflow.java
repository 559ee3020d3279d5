package dev.sheaf.physical.overflow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.RunWriter;
import dev.sheaf.physical.spill.SpillRun;
import dev.sheaf.physical.spill.Spiller;
import java.util.List;

/** The rows that one execution of an operator has on disk. Closing it removes whatever is left. Thread-safe. */
public final class Overflow implements AutoCloseable {
    private static final int MIN_BLOCK_BYTES = 4 << 10;

    /** An operator holds some dozens of blocks at once, to fill them or to merge them. */
    private static final int BLOCKS_PER_BUDGET = 1024;

    private final Spiller spiller;
    private final MemoryReservation memory;
    private final int blockBytes;

    public Overflow(Exec owner, PipelineGraph graph) {
        this.spiller = graph.spiller(owner);
        this.memory = graph.memory(owner.name());
        this.blockBytes = Math.clamp(memory.budgetLimit() / BLOCKS_PER_BUDGET, MIN_BLOCK_BYTES, Spiller.BLOCK_BYTES);
    }

    /** A new account of the operator's, which the caller closes. */
    public MemoryReservation newAccount() {
        return memory.sibling();
    }

    public int blockBytes() {
        return blockBytes;
    }

    public RunWriter newRun(List<DataType> types) {
        return spiller.newRun(types, blockBytes, memory);
    }

    /** Pushes every row of {@code run}, and returns false if {@code consumer} stopped wanting them. */
    public boolean replay(SpillRun run, BatchConsumer consumer) {
        try (MemoryReservation account = newAccount()) {
            RunReader reader = run.read(account);
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                Checkpoint.pass();
                if (!consumer.push(batch)) {
                    return false;
                }
            }
            return true;
        }
    }

    @Override
    public void close() {
        memory.close();
        spiller.close();
    }
}
