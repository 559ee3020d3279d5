package dev.sheaf.storage;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Adds the stores to a local {@link WriteOnceStorage}. An object is durable once its stream has closed. */
public final class WriteOnceObjects implements WriteOnceStorage {
    private final WriteOnceStorage local;
    private final RoutingStorage storage;
    private final MemoryBudget budget;

    /** Those whose streams are open. A writer that fails may delete its file without closing it. */
    private final Map<String, Upload> unfinished = new ConcurrentHashMap<>();

    public WriteOnceObjects(WriteOnceStorage local, RoutingStorage storage, MemoryBudget budget) {
        this.local = local;
        this.storage = storage;
        this.budget = budget;
    }

    @Override
    public OutputStream create(String location) throws IOException {
        if (!Url.isUrl(location)) {
            return local.create(location);
        }
        Url url = Url.parse(location);
        MemoryReservation memory = budget.reservation("Upload");
        var upload = new Upload(location, new PendingObject(storage.storeOf(url), url, memory), memory);
        unfinished.put(location, upload);
        return upload;
    }

    @Override
    public void force(Collection<String> locations) throws IOException {
        local.force(locations.stream().filter(location -> !Url.isUrl(location)).toList());
    }

    @Override
    public void delete(String location) throws IOException {
        if (!Url.isUrl(location)) {
            local.delete(location);
            return;
        }
        Upload open = unfinished.remove(location);
        if (open != null) {
            open.discard();
        }
        Url url = Url.parse(location);
        RemoteStore store = storage.storeOf(url);
        Background.cleaning(() -> store.delete(url));
    }

    private final class Upload extends FilterOutputStream {
        private final String location;
        private final PendingObject object;
        private final MemoryReservation memory;

        Upload(String location, PendingObject object, MemoryReservation memory) {
            super(object.create());
            this.location = location;
            this.object = object;
            this.memory = memory;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            if (unfinished.remove(location) != null) {
                try {
                    object.publish();
                } finally {
                    discard();
                }
            }
        }

        void discard() throws IOException {
            try (memory) {
                object.discard();
            }
        }
    }
}
