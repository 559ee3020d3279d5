package dev.sheaf.streams;

import dev.sheaf.logical.catalog.Table;
import java.util.List;
import java.util.function.Supplier;

/** Where a stream keeps its rows. Guarded by the stream's lock. */
sealed interface RawRows permits OwnRows, FileRows {
    /** Every row as of now, as one or more tables. The supplier needs no lock. */
    Supplier<List<Table>> snapshot();

    /** The rows of some segments, as one or more tables. */
    List<Table> tables(List<Segment> segments);

    /** Every row, for a summary to read from the start. */
    List<Segment> segments();

    /** The stream has gained columns. */
    void widen(Layout next);

    /** The times of the rows that are no longer there, because the summaries had read them. */
    default TimeSpan dropped() {
        return TimeSpan.EMPTY;
    }

    /** Deals with the segments that no summary awaits. It may drop their rows up to the time {@code dropThrough}. */
    default void settle(long dropThrough) {}

    /** Retention has removed no row that is later. */
    default long expiredThrough() {
        return TumblingWindows.NEVER;
    }

    void release();
}
