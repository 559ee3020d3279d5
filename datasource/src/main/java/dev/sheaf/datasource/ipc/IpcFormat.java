package dev.sheaf.datasource.ipc;

import dev.sheaf.datasource.arrow.ArrowFileTable;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.write.IpcWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.StoredFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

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

    @Override
    public BatchWriter create(Path target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return IpcWriter.create(target, fields, options, memory);
    }

    @Override
    public void resizeCaches(double share) {
        indexed.resize(share);
    }
}
