package dev.sheaf.streams;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import java.util.List;
import java.util.function.Supplier;

/** Where a stream keeps its rows. Only a {@link Draft}'s {@code write} and {@code close} run outside the stream's lock. */
sealed interface RawRows permits MemoryRows, FolderRows {
    /** The rows of one insert. Closing it before {@link #commit} leaves nothing behind. */
    interface Draft extends AutoCloseable {
        void write(Batch batch);

        /** Makes the rows part of the stream, as {@code segment}. */
        void commit(Segment segment);

        @Override
        void close();
    }

    Draft draft();

    /** Every row as of now, as one or more tables. The supplier needs no lock. */
    Supplier<List<Table>> snapshot();

    /** The rows of some segments, as one or more tables. */
    List<Table> tables(List<Segment> segments);

    /** Every row, for a new summary to read. */
    List<Segment> segments();

    /** The times of the rows that are no longer there for a new summary. */
    TimeSpan dropped();

    /** Deals with the segments that no summary awaits. It may drop their rows up to the time {@code dropThrough}. */
    void settle(long dropThrough);

    void release();
}
