package dev.sheaf.database.result;

import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Failures;
import java.lang.ref.Cleaner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The queries of a session that have not ended. It does not keep their outputs reachable. Thread-safe. */
public final class OpenOutputs implements AutoCloseable {
    private final Set<QueryControl> queries = ConcurrentHashMap.newKeySet();
    private final Deadlines deadlines;
    private volatile boolean isClosed;

    /** A class of its own, so that its thread starts with the first query. */
    private static final class Collector {
        static final Cleaner CLEANER = Cleaner.create();
    }

    public OpenOutputs(Deadlines deadlines) {
        this.deadlines = deadlines;
    }

    public void checkOpen() {
        if (isClosed) {
            throw sessionClosed();
        }
    }

    /** Makes {@code output} stop when {@code cancellation} says so, the session closes, or nothing can read it any more. */
    public QueryOutput track(QueryOutput output, Cancellation cancellation) {
        QueryControl query = output.control();
        try {
            if (!tryWatch(output, cancellation)) {
                query.cancel(sessionClosed());
            }
        } catch (RuntimeException | Error e) {
            query.cancel(Failures.describe(e));
        }
        return output;
    }

    private synchronized boolean tryWatch(QueryOutput output, Cancellation cancellation) {
        if (isClosed) {
            return false;
        }
        QueryControl query = output.control();
        queries.add(query);
        Cleaner.Cleanable registration = Collector.CLEANER.register(output, () -> reclaim(query));
        query.whenEnded(() -> {
            queries.remove(query);
            registration.clean();
        });
        cancellation.watch(query, deadlines);
        return true;
    }

    private void reclaim(QueryControl query) {
        if (queries.contains(query)) {
            deadlines.now(() -> query.cancel(Failures.cancelled("The result was abandoned before its last row")));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
        }
        QueryControl.cancelAll(queries, sessionClosed());
    }

    private static SheafException sessionClosed() {
        return Failures.cancelled("The session is closed");
    }
}
