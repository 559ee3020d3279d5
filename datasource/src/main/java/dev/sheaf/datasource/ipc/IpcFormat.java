package dev.sheaf.datasource.ipc;

import dev.sheaf.datasource.arrow.ArrowFileTable;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.storage.SizedCache;
import dev.sheaf.datasource.storage.StoredFile;
import dev.sheaf.logical.catalog.Table;
import java.util.List;

/** Opens Arrow IPC files and streams, which it tells apart by their first bytes. */
public final class IpcFormat implements FileFormat {
    private static final int CACHED_COLUMNS_AND_SECTIONS = 100_000;

    private final SizedCache<StoredFile, IpcFile> indexed = new SizedCache<>(
            CACHED_COLUMNS_AND_SECTIONS, file -> 1L + file.columns().size() + file.sections());

    @Override
    public List<String> names() {
        return List.of("arrow", "ipc", "feather");
    }

    @Override
    public List<String> extensions() {
        return List.of(".arrow", ".arrows", ".feather", ".ipc");
    }

    @Override
    public Table open(FileSet files, ReadOptions options) {
        options.requireKnown("Arrow", List.of("union_by_name"));
        List<IpcFile> opened = files.files().stream()
                .map(file -> indexed.get(file, _ -> IpcIndexer.index(files.storage(), file)))
                .toList();
        return ArrowFileTable.of(files.shortName(this), opened, options);
    }
}
