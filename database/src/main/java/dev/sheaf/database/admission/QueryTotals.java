package dev.sheaf.database.admission;

import java.util.concurrent.atomic.AtomicLongArray;

/** Sums over all the queries of a database that have ended. Thread-safe. */
public final class QueryTotals {
    private final AtomicLongArray sums = new AtomicLongArray(Figure.values().length);

    public enum Figure {
        QUERIES,
        FAILED,
        CANCELLED,
        /** Planned together with other queries. */
        BATCHED,
        /** Given the rows of an equal query. */
        ATTACHED,
        /** A shared scan's count once. */
        BYTES_READ,
        /** A shared scan's count once for each query after its first. */
        BYTES_SAVED,
        CACHE_HITS
    }

    @SuppressWarnings("EnumOrdinal") // The array has a place for each constant.
    void add(Figure figure, long amount) {
        sums.addAndGet(figure.ordinal(), amount);
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Figure figure) {
        return sums.get(figure.ordinal());
    }
}
