package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Appends rows to a run, for one thread at a time. Rows that fill half a block or more go straight to the file. Fewer
 * collect in a buffer of one block, which is charged while it exists. If the budget refuses the buffer, they make a
 * small block of their own, so writing never fails for want of memory.
 */
public final class RunWriter {
    private static final byte[] NO_BUFFER = {};

    private final Spiller spiller;
    private final List<DataType> types;
    private final int blockBytes;
    private final MemoryReservation memory;
    private final List<Block> blocks = new ArrayList<>();
    private byte[] buffer = NO_BUFFER;
    private int bufferedBytes;
    private int bufferedRows;

    RunWriter(Spiller spiller, List<DataType> types, int blockBytes, MemoryReservation memory) {
        this.spiller = spiller;
        this.types = types;
        this.blockBytes = blockBytes;
        this.memory = memory;
    }

    public void append(Batch batch) {
        append(batch.columns(), batch.rows());
    }

    public void append(Vector[] columns, Selection rows) {
        if (!rows.isEmpty()) {
            append(columns, rows, 0, rows.count());
        }
    }

    private void append(Vector[] columns, Selection rows, int from, int to) {
        long bytes = BatchCodec.length(columns, rows, from, to);
        int count = to - from;
        if (bytes > blockBytes && count > 1) {
            int middle = from + count / 2;
            append(columns, rows, from, middle);
            append(columns, rows, middle, to);
            return;
        }

        boolean alone = 2 * bytes >= blockBytes || 2 * count > Batch.CAPACITY;
        if (alone || bufferedBytes + bytes > blockBytes || bufferedRows + count > Batch.CAPACITY) {
            writeBuffer();
        }
        if (alone || !hasBuffer()) {
            blocks.add(spiller.write(columns, rows, from, to, bytes));
        } else {
            bufferedBytes = BatchCodec.encode(columns, rows, from, to, buffer, bufferedBytes);
            bufferedRows += count;
        }
    }

    private boolean hasBuffer() {
        if (buffer.length == 0 && memory.tryReserve(memory.footprint(blockBytes))) {
            buffer = new byte[blockBytes];
        }
        return buffer.length > 0;
    }

    private void writeBuffer() {
        if (bufferedRows > 0) {
            blocks.add(spiller.write(buffer, bufferedBytes, bufferedRows));
            bufferedBytes = 0;
            bufferedRows = 0;
        }
    }

    /** Ends the block in hand and gives the buffer's memory back. More rows may follow. */
    public void flush() {
        writeBuffer();
        if (buffer.length > 0) {
            memory.releaseArray(buffer.length, 1);
            buffer = NO_BUFFER;
        }
    }

    /** Ends the run. Call once. */
    public SpillRun finish() {
        flush();
        return new SpillRun(spiller, types, List.copyOf(blocks));
    }
}
