package dev.sheaf;

import java.time.Instant;

/** Gets the results of a session's recurring queries, one at a time. See {@link Session#listen}. */
@FunctionalInterface
public interface RecurringListener {
    /**
     * Borrows one result.
     *
     * @param query the name that {@code CREATE RECURRING QUERY} gave
     * @param time when the query fell due, which is its {@code now()}
     * @param result closed when this returns. If the query failed, reading it throws.
     */
    void onResult(String query, Instant time, Result result);
}
