package dev.sheaf.datasource.ipc;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.arrow.ArrowFileTable;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.write.IpcWriter;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Map;

/** Opens Arrow IPC files and streams, which it tells apart by their first bytes. */
public final class IpcFormat implements FileFormat {
    private final SizedCache<StoredFile, ArrowFile> indexed;

    public IpcFormat(MemoryBudget budget) {
        indexed = new SizedCache<>(budget, MetadataSize.CACHE_BYTES, ArrowFile::heapBytes);
    }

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
        return ArrowFileTable.open(
                files.shortName(this),
                files,
                file -> indexed.get(file, _ -> IpcIndexer.index(files.storage(), file)),
                options);
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return IpcWriter.create(target, fields, options, memory);
    }

    @Override
    public void resizeCaches(double share) {
        indexed.resize(share);
    }
}
