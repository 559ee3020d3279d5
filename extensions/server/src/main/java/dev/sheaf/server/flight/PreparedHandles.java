package dev.sheaf.server.flight;

import com.google.protobuf.ByteString;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.flight.CallStatus;

/**
 * A session's prepared statements. A handle is the session's id, an id of its own and the SQL, so the server keeps only the
 * values that are bound to one. That matters because the JDBC driver never closes the earlier handles of a statement that it
 * reuses. Thread-safe.
 */
final class PreparedHandles implements AutoCloseable {
    private static final int ID_LENGTH = 36;

    /** About what a value, or the entry that holds it, takes beside its bytes. */
    private static final int OVERHEAD_BYTES = 128;

    private final ByteString sessionId =
            ByteString.copyFromUtf8(UUID.randomUUID().toString());
    private final MemoryReservation memory;
    private final Map<String, List<Scalar>> bound = new HashMap<>();

    PreparedHandles(MemoryReservation memory) {
        this.memory = memory;
    }

    ByteString create(String sql) {
        return sessionId.concat(ByteString.copyFromUtf8(UUID.randomUUID() + sql));
    }

    String sqlOf(ByteString handle) {
        return own(handle).substring(ID_LENGTH).toStringUtf8();
    }

    private String idOf(ByteString handle) {
        return own(handle).substring(0, ID_LENGTH).toStringUtf8();
    }

    private boolean isOwn(ByteString handle) {
        return handle.startsWith(sessionId) && handle.size() >= sessionId.size() + ID_LENGTH;
    }

    private ByteString own(ByteString handle) {
        if (!isOwn(handle)) {
            throw Statuses.error(
                    CallStatus.NOT_FOUND, "The prepared statement is not this session's. Prepare it again");
        }
        return handle.substring(sessionId.size());
    }

    synchronized void bind(ByteString handle, List<Scalar> values) {
        String id = idOf(handle);
        unbind(handle);
        memory.reserve(bytesOf(values));
        bound.put(id, values);
    }

    synchronized List<Scalar> valuesOf(ByteString handle) {
        return bound.getOrDefault(idOf(handle), List.of());
    }

    /** Closing what an earlier session has prepared is no error. */
    synchronized void unbind(ByteString handle) {
        List<Scalar> values = isOwn(handle) ? bound.remove(idOf(handle)) : null;
        if (values != null) {
            memory.release(bytesOf(values));
        }
    }

    private static long bytesOf(List<Scalar> values) {
        return OVERHEAD_BYTES
                + values.stream()
                        .mapToLong(value -> OVERHEAD_BYTES + (long) value.bytes().length)
                        .sum();
    }

    @Override
    public synchronized void close() {
        bound.clear();
        memory.close();
    }
}
