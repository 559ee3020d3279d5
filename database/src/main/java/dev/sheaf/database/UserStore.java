package dev.sheaf.database;

import dev.sheaf.extension.FileStore;
import dev.sheaf.storage.ObjectStore;
import dev.sheaf.storage.Url;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An application's store, as storage uses it. */
record UserStore(FileStore store) implements ObjectStore {
    private static String path(Url url) {
        return url.authority() + "/" + url.key();
    }

    private static Entry entry(Url bucket, FileStore.Version file) {
        String key = file.path().substring(bucket.authority().length() + 1);
        return new Entry(key, file.size(), Instant.EPOCH, file.version(), true);
    }

    @Override
    public Optional<Entry> find(Url url) throws IOException {
        return store.find(path(url)).map(file -> entry(url, file));
    }

    @Override
    public Page list(Url prefix, boolean deep, @Nullable String page) throws IOException {
        List<Entry> all = store.list(path(prefix)).stream()
                .map(file -> entry(prefix, file))
                .toList();
        int start = prefix.key().length();
        return new Page(
                all.stream()
                        .filter(entry -> deep || entry.key().indexOf('/', start) < 0)
                        .toList(),
                all.stream()
                        .map(entry -> entry.key().substring(0, entry.key().indexOf('/', start) + 1))
                        .filter(folder -> !deep && !folder.isEmpty())
                        .toList(),
                null);
    }

    @Override
    public InputStream read(Url url, Entry version, long from, long to) throws IOException {
        return store.read(new FileStore.Version(path(url), version.size(), version.version()), from, to - from);
    }

    @Override
    public Upload upload(Url url) {
        return new Upload() {
            private FileStore.@Nullable Upload started;

            @Override
            public void start() throws IOException {
                started = store.upload(path(url));
            }

            @Override
            public void send(int part, byte[] bytes, int length) throws IOException {
                Objects.requireNonNull(started)
                        .send(part, ByteBuffer.wrap(bytes, 0, length).asReadOnlyBuffer());
            }

            @Override
            public void complete() throws IOException {
                Objects.requireNonNull(started).complete();
            }

            @Override
            public boolean abort() throws IOException {
                return started == null || started.abort();
            }
        };
    }

    @Override
    public void delete(Url url) throws IOException {
        store.delete(path(url));
    }
}
