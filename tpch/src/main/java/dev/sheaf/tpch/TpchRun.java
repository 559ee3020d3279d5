package dev.sheaf.tpch;

import dev.sheaf.Row;
import dev.sheaf.Session;
import java.time.Duration;
import java.util.List;

/** One execution of a query. Its time runs from the SQL text to the last row. */
public record TpchRun(List<Row> rows, Duration time) {
    /** {@code session} must have the TPC-H tables. */
    public static TpchRun of(TpchQuery query, Session session) {
        long start = System.nanoTime();
        List<Row> rows = session.execute(query.sql()).get(0).toList();
        return new TpchRun(rows, Duration.ofNanos(System.nanoTime() - start));
    }
}
