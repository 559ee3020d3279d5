package dev.sheaf.streams;

import dev.sheaf.exec.vector.Batch;
import java.util.Collection;
import java.util.List;

/** Rows that the stream writes itself, and not through a catalog. */
sealed interface OwnRows extends RawRows permits MemoryRows, FolderRows {
    /** The rows of one insert. Closing it before {@link #commit} leaves nothing behind. Only that needs the stream's lock. */
    interface Draft extends AutoCloseable {
        void write(Batch batch);

        /** Makes the rows part of the stream, as {@code segment}. False if they will be found as a new file instead. */
        boolean commit(Segment segment);

        @Override
        void close();
    }

    /** For rows with these columns, which the stream has or has had. It needs no lock. */
    Draft draft(Layout columns);

    /** The segments in groups, each of which {@link #tables} gives as one table, in their order. */
    Collection<List<Segment>> grouped(List<Segment> segments);

    long rowCount(Segment segment);
}
