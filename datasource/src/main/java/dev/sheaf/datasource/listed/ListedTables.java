package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.parquet.ParquetFormat;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.Rights;
import dev.sheaf.storage.RoutingStorage;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.Stores;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the reader of a log works with: storage under the rights that a session has at one moment, and its database's
 * Parquet scan and cache of metadata. Only those with the same rights meet in the cache or share a scan. Thread-safe.
 */
public final class ListedTables {
    /** It keeps its hash, since a table is looked up often, and its version may be a long list of files. */
    private record Key(int hash, Rights rights, Object what) {
        Key(Rights rights, Object what) {
            this(what.hashCode(), rights, what);
        }

        @Override
        public boolean equals(@Nullable Object object) {
            return object instanceof Key other
                    && hash == other.hash
                    && rights.equals(other.rights)
                    && what.equals(other.what);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private record Held(Object value, long bytes) {}

    private final Stores stores;
    private final Supplier<Rights> rights;
    private final Storage storage;
    private final ParquetFormat parquet;
    private final SizedCache<Key, Held> cache;

    public ListedTables(Stores stores, Supplier<Rights> rights, ParquetFormat parquet, MemoryBudget budget) {
        this(stores, rights, parquet, new SizedCache<>(budget, 2 * MetadataSize.CACHE_BYTES, Held::bytes));
    }

    private ListedTables(Stores stores, Supplier<Rights> rights, ParquetFormat parquet, SizedCache<Key, Held> cache) {
        this.stores = stores;
        this.rights = rights;
        this.storage = new RoutingStorage(stores, rights);
        this.parquet = parquet;
        this.cache = cache;
    }

    public ListedTables confinedTo(Rights fixed) {
        return new ListedTables(stores, () -> fixed, parquet, cache);
    }

    /** See {@link SizedCache#resize}. */
    public void resizeCache(double share) {
        cache.resize(share);
    }

    public Storage storage() {
        return storage;
    }

    /**
     * One version of a table. Making it reads nothing.
     *
     * @param version equal only for the same files, constants and deleted rows, in the same order
     */
    public ListedTable table(String name, Object version, List<ListedField> columns, List<? extends FileGroup> groups) {
        return new ListedTable(
                new ListedVersion(this, name, new Key(rights.get(), version), new FileIndex(groups)),
                ListedColumns.of(List.copyOf(columns), ListedColumns.WHOLE),
                null,
                null);
    }

    /**
     * What {@code load} gave for an equal key, if that is still held. Two threads may both load it.
     *
     * @param key of a class that is used for one type of value only
     * @param heapBytes about what a value takes
     */
    @SuppressWarnings("unchecked")
    public <T> T cached(Object key, Supplier<T> load, ToLongFunction<T> heapBytes) {
        return (T) cache.get(new Key(rights.get(), key), _ -> {
                    T value = load.get();
                    return new Held(value, MetadataSize.FILE_BYTES + heapBytes.applyAsLong(value));
                })
                .value();
    }

    public boolean isCached(Object key) {
        return cache.get(new Key(rights.get(), key)) != null;
    }

    /** All of a small file that is written only once, such as a manifest. */
    public byte[] read(StoredFile file) {
        MetadataSize.check(file, "metadata", file.size());
        try (FileInput input = storage.openWrittenOnce(file)) {
            return input.read(0, (int) file.size());
        }
    }

    /** A Parquet file with the columns that it has. */
    public Table plain(StoredFile file) {
        return parquet.open(new FileSet(storage, List.of(file.path()), List.of(file)), ReadOptions.NONE);
    }

    ParquetFormat parquet() {
        return parquet;
    }
}
