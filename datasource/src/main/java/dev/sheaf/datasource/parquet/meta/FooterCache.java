package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;

/** The footers that one session used most recently, each valid for one version of its file. Thread-safe. */
public final class FooterCache {
    /** In bytes as stored. A parsed footer takes several times as much. */
    public static final long CAPACITY = 16 << 20;

    private final Storage storage;
    private final SizedCache<String, Footer> byPath = new SizedCache<>(CAPACITY, Footer::byteSize);

    public FooterCache(Storage storage) {
        this.storage = storage;
    }

    public Footer get(StoredFile file) {
        Footer footer = byPath.get(file.path());
        if (footer == null || !footer.file().equals(file)) {
            try (FileInput input = storage.open(file)) {
                footer = Footer.read(input);
            }
            byPath.put(file.path(), footer);
        }
        return footer;
    }

    /** See {@link SizedCache#resize}. */
    public void resize(double share) {
        byPath.resize(share);
    }
}
