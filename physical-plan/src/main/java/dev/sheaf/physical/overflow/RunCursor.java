package dev.sheaf.physical.overflow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.SpillRun;
import java.util.Objects;

/** Reads a run row by row. */
public final class RunCursor {
    private static final Batch NO_ROWS = new Batch(new Vector[0], Selection.first(0));

    private final RunReader reader;
    private Batch batch = NO_ROWS;
    private int row = -1;

    /** Starts before the first row. It holds {@code memory} until it has passed the last. */
    public RunCursor(SpillRun run, MemoryReservation memory) {
        this.reader = run.read(memory);
    }

    /** Returns false if there is no next row. */
    public boolean advance() {
        if (++row >= batch.count()) {
            batch = Objects.requireNonNullElse(reader.next(), NO_ROWS);
            row = 0;
        }
        return row < batch.count();
    }

    /** The current row's place in its {@link #column}s. */
    public int row() {
        return row;
    }

    public FlatVector column(int index) {
        return batch.column(index).base();
    }
}
