package dev.sheaf.server.flight;

import com.google.protobuf.ByteString;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallStatus;
import org.jspecify.annotations.Nullable;

/** A session's results that have been started and not yet read to their end, by their handles. Thread-safe. */
final class OpenResults implements AutoCloseable {
    private final int limit;
    private final Semaphore places;
    private final Map<ByteString, ResultSender> results = new ConcurrentHashMap<>();

    OpenResults(int limit) {
        this.limit = limit;
        this.places = new Semaphore(limit);
    }

    /** Runs {@code statement} only if there is room for its result. The handle is empty if it gives none. */
    ByteString open(Supplier<@Nullable ResultSender> statement) {
        if (!places.tryAcquire()) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The session has its limit of " + limit + " open results. Read or cancel one");
        }
        ResultSender result = null;
        try {
            result = statement.get();
        } finally {
            if (result == null) {
                places.release();
            }
        }
        if (result == null) {
            return ByteString.EMPTY;
        }
        ByteString handle = ByteString.copyFromUtf8(UUID.randomUUID().toString());
        results.put(handle, result);
        result.whenClosed(() -> {
            results.remove(handle);
            places.release();
        });
        return handle;
    }

    ResultSender get(ByteString handle) {
        ResultSender result = results.get(handle);
        if (result == null) {
            throw Statuses.error(
                    CallStatus.NOT_FOUND,
                    "The result has been read, was cancelled, has expired, or is not this session's");
        }
        return result;
    }

    /** Returns whether there was such a result. */
    boolean cancel(ByteString handle) {
        ResultSender result = results.get(handle);
        if (result != null) {
            result.abort(Cancellation.requested());
        }
        return result != null;
    }

    int count() {
        return results.size();
    }

    void expire(Duration idleTime) {
        for (ResultSender result : results.values()) {
            if (result.idle().exceeds(idleTime)) {
                result.abort(new SheafException(ErrorKind.TIMEOUT, "The result was not read within the idle time"));
            }
        }
    }

    @Override
    public void close() {
        results.values()
                .forEach(result -> result.abort(new SheafException(ErrorKind.CANCELLED, "The session is closed")));
    }
}
