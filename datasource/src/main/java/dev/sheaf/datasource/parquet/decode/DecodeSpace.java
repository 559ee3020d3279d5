package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;

/** What the column readers of one worker share: scratch space that none of them needs between two calls. */
public final class DecodeSpace implements AutoCloseable {
    final BufferPool pool;
    final MemoryReservation memory;
    final Codecs codecs;

    /** Holds a page as it is stored. It is direct, so that the bytes go from the kernel to the codec uncopied. */
    final PageBuffer stored;

    final Picks picks;

    final Presence presence = new Presence();

    /** One small number for each row of a batch. */
    final int[] numbers;

    final Selection dictionaryRows = new Selection();

    public DecodeSpace(BufferPool pool, MemoryReservation memory) {
        this.pool = pool;
        this.memory = memory;
        stored = new PageBuffer(pool, memory, true);
        codecs = new Codecs(new PageBuffer(pool, memory, false));
        picks = new Picks(memory);
        numbers = memory.ints(Batch.CAPACITY);
    }

    @Override
    public void close() {
        stored.release();
        codecs.release();
    }
}
