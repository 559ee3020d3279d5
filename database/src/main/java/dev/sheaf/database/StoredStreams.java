package dev.sheaf.database;

import dev.sheaf.catalog.DurableTable;
import dev.sheaf.database.catalog.StreamFinder;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.streams.LiveStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The streams of database folders that this process has used. Each comes into memory when it is first wanted. Thread-safe. */
final class StoredStreams implements StreamFinder, AutoCloseable {
    private final DatabaseInstance database;
    private final Map<Key, StoredStream> streams = new HashMap<>();
    private boolean isClosed;

    /** A copy of a folder, which may be attached, has the same ids. */
    private record Key(String name, String id) {}

    StoredStreams(DatabaseInstance database) {
        this.database = database;
    }

    @Override
    public LiveStream find(DurableTable table, StreamRole role) {
        return of(table, role).live();
    }

    /** It has at least the columns of {@code table}. */
    StoredStream of(DurableTable table, StreamRole role) {
        StoredStream stream = opened(table, role);
        stream.live().widenTo(table.definition().fields());
        return stream;
    }

    private synchronized StoredStream opened(DurableTable table, StreamRole role) {
        if (isClosed) {
            throw new SheafException(ErrorKind.CANCELLED, "The database is closed");
        }
        return streams.computeIfAbsent(
                new Key(table.name().toString(), role.id()), _ -> new StoredStream(database, table, role));
    }

    /** Frees those that have been dropped. */
    void sweep() {
        Map<Key, StoredStream> all;
        synchronized (this) {
            all = Map.copyOf(streams);
        }
        all.forEach((key, stream) -> {
            if (stream.isDropped()) {
                synchronized (this) {
                    streams.remove(key);
                }
                stream.close();
            }
        });
    }

    @Override
    public void close() {
        List<StoredStream> all;
        synchronized (this) {
            isClosed = true;
            all = List.copyOf(streams.values());
            streams.clear();
        }
        all.forEach(StoredStream::saveAndClose);
    }
}
