package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.storage.FileInput;
import dev.sheaf.datasource.storage.Storage;
import dev.sheaf.datasource.storage.StoredFile;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** The footers that one session used most recently, each valid for one version of its file. Thread-safe. */
public final class FooterCache {
    /** In bytes as stored. A parsed footer takes several times as much. */
    private static final long DEFAULT_CAPACITY = 16 << 20;

    private final Storage storage;
    private final long capacity;
    private final LinkedHashMap<String, Footer> byPath = new LinkedHashMap<>();
    private long size;

    public FooterCache(Storage storage) {
        this(storage, DEFAULT_CAPACITY);
    }

    FooterCache(Storage storage, long capacity) {
        this.storage = storage;
        this.capacity = capacity;
    }

    public Footer get(StoredFile file) {
        Footer footer = find(file);
        if (footer == null) {
            try (FileInput input = storage.open(file)) {
                footer = Footer.read(input);
            }
            add(footer);
        }
        return footer;
    }

    private synchronized @Nullable Footer find(StoredFile file) {
        Footer footer = byPath.get(file.path());
        if (footer == null || !footer.file().equals(file)) {
            return null;
        }
        byPath.putLast(file.path(), footer);
        return footer;
    }

    /** The newest footer stays even if it alone is over the capacity. */
    private synchronized void add(Footer footer) {
        Footer replaced = byPath.putLast(footer.file().path(), footer);
        size += footer.byteSize() - (replaced == null ? 0 : replaced.byteSize());
        while (size > capacity && byPath.size() > 1) {
            size -= byPath.pollFirstEntry().getValue().byteSize();
        }
    }
}
