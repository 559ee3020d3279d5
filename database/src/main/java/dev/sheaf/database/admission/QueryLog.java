package dev.sheaf.database.admission;

import dev.sheaf.database.catalog.SystemTable;
import dev.sheaf.logical.catalog.Table;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A database's latest queries, for {@code query_log()}. Thread-safe. */
public final class QueryLog {
    public static final String FUNCTION = "query_log";

    private static final int CAPACITY = 1000;
    private static final int LONGEST_TEXT = 1000;

    private final InstantSource clock;
    private final Deque<QueryRecord> records = new ArrayDeque<>();
    private final QueryTotals totals = new QueryTotals();
    private long count;

    public QueryLog(InstantSource clock) {
        this.clock = clock;
    }

    /** Notes that a query has arrived. One that was built from frames has no {@code text}. */
    public synchronized QueryRecord add(long session, @Nullable String text) {
        if (records.size() == CAPACITY) {
            records.removeFirst();
        }
        count++;
        records.add(new QueryRecord(
                count,
                session,
                clock.instant().truncatedTo(ChronoUnit.MICROS),
                text == null ? null : shorten(text),
                totals));
        return records.getLast();
    }

    public QueryTotals totals() {
        return totals;
    }

    static String shorten(String text) {
        return text.length() <= 2 * LONGEST_TEXT && text.codePointCount(0, text.length()) <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
    }

    /** The queries of the sessions that {@code isShown} accepts, the oldest first. */
    public Table table(LongPredicate isShown) {
        List<QueryRecord> recent;
        synchronized (this) {
            recent = List.copyOf(records);
        }
        var table = new SystemTable(FUNCTION, QueryRecord.COLUMNS);
        recent.stream().filter(record -> isShown.test(record.session())).forEach(record -> record.addTo(table));
        return table.build();
    }
}
