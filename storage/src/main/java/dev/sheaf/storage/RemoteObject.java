package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.stop.Network;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One version of an object, with the store and credentials that found it, through which alone it is read. Those are
 * part of its identity, so sessions meet in a cache or a scan only if either could have made the other's requests.
 */
public final class RemoteObject {
    private final RemoteStore store;
    private final Url url;
    private final ObjectStore.Entry entry;
    private final int hash;

    RemoteObject(RemoteStore store, Url url, ObjectStore.Entry entry) {
        this.store = store;
        this.url = url;
        this.entry = entry;
        this.hash = Objects.hash(store, url, entry);
    }

    RemoteStore store() {
        return store;
    }

    Url url() {
        return url;
    }

    ObjectStore.Entry entry() {
        return entry;
    }

    StoredFile file() {
        return new StoredFile(url.toString(), entry.size(), entry.modified(), entry.modified(), entry.version(), this);
    }

    /** A server without ranges would send the file anew for each, so it is asked for it once. */
    FileInput open(StoredFile file) {
        return entry.hasRanges() ? new Ranges(file, this) : download(file).open(file);
    }

    LocalCopy download(StoredFile file) {
        try {
            return store.database().downloads().of(this);
        } catch (IOException e) {
            throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
        }
    }

    private record Ranges(StoredFile file, RemoteObject object) implements FileInput {
        @Override
        public void read(long position, ByteBuffer target) {
            if (position < 0 || target.remaining() > file.size() - position) {
                throw file.error(target.remaining() + " bytes at offset " + position + " lie outside the file");
            }
            Network.client().count(target.remaining());
            Network.client().await(() -> request(position, target));
        }

        private void request(long position, ByteBuffer target) {
            try {
                object.store.requests().read(object.store.store(), object.url, object.entry, position, target);
            } catch (IOException e) {
                throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
            }
        }

        @Override
        public void close() {}
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof RemoteObject other
                && hash == other.hash
                && store.equals(other.store)
                && url.equals(other.url)
                && entry.equals(other.entry);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
