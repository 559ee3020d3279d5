package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.meta.FooterCache;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.storage.LocalStorage;
import dev.sheaf.datasource.storage.SizedCache;
import dev.sheaf.datasource.storage.Storage;
import dev.sheaf.datasource.storage.StoredFile;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.ArrayList;
import java.util.List;

/** Opens the Parquet tables of one session, and keeps what they share: footers, estimates and buffers. Thread-safe. */
public final class ParquetTables {
    private final Storage storage;
    private final FooterCache footers;
    private final BufferPool buffers = new BufferPool();
    private final SizedCache<List<String>, ParquetTable> tables =
            new SizedCache<>(FooterCache.CAPACITY, ParquetTable::footerBytes);

    public ParquetTables() {
        this(new LocalStorage());
    }

    public ParquetTables(Storage storage) {
        this.storage = storage;
        footers = new FooterCache(storage);
    }

    /** The files, folders and globs as they are now. If none has changed since the last call, this only lists them. */
    public ParquetTable open(List<String> locations) {
        if (locations.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A Parquet table needs at least one location");
        }
        var files = new ArrayList<StoredFile>();
        locations.forEach(location -> files.addAll(storage.list(location)));
        ParquetTable table = tables.get(locations);
        if (table == null || !table.versions().equals(files)) {
            TableLayout layout =
                    TableLayout.merge(files.stream().map(footers::get).toList());
            table = new ParquetTable(shortName(locations.getFirst()), layout, storage, buffers);
            tables.put(List.copyOf(locations), table);
        }
        return table;
    }

    /** The last part of the path that has no wildcard, without the usual extension. */
    private static String shortName(String location) {
        String fixed = location.replaceFirst("[^/\\\\]*[*?].*", "").replaceFirst("[/\\\\]+$", "");
        String name = fixed.substring(Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf('\\')) + 1);
        return name.isEmpty() ? location : name.replaceFirst("\\.parquet$", "");
    }
}
