package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.meta.ByteArrays;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.FooterCache;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.parquet.prune.FieldBounds;
import dev.sheaf.datasource.parquet.write.ParquetWriter;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.List;
import java.util.Map;

/** Opens the Parquet tables of one session, and keeps what they share: footers, estimates and buffers. */
public final class ParquetFormat implements FileFormat {
    /** What a key, an entry and an array header add to a cached index. */
    private static final long INDEX_ENTRY_BYTES = 100;

    private final FooterCache footers;
    private final ParquetTable.Shared shared;
    private final SizedCache<Request, Opened> tables;

    private record Request(List<String> locations, ByteArrays byteArrays, boolean unifies) {}

    private record Opened(ParquetTable table, long heapBytes) {}

    public ParquetFormat(Storage storage, MemoryBudget budget, ColumnCache columns) {
        footers = new FooterCache(storage, budget);
        shared = new ParquetTable.Shared(
                storage,
                new BufferPool(budget),
                columns,
                new SizedCache<>(budget, MetadataSize.CACHE_BYTES, FieldBounds::heapBytes),
                new SizedCache<>(budget, MetadataSize.CACHE_BYTES, index -> INDEX_ENTRY_BYTES + index.length));
        tables = new SizedCache<>(budget, MetadataSize.CACHE_BYTES, Opened::heapBytes);
    }

    @Override
    public List<String> names() {
        return List.of("parquet");
    }

    @Override
    public List<String> extensions() {
        return List.of(".parquet");
    }

    /** If no file has changed since the last call, this reads nothing. */
    @Override
    public ParquetTable open(FileSet files, ReadOptions options) {
        options.requireKnown("Parquet", List.of("binary_as_string", "string_as_binary", "union_by_name"));
        var request = new Request(files.locations(), byteArrays(options), SchemaUnion.unifies(options));
        Opened opened = tables.get(request);
        if (opened == null || !opened.table().versions().equals(files.files())) {
            var size = new MetadataSize.OfTable();
            TableLayout layout =
                    TableLayout.merge(footers.get(files.files(), request.byteArrays(), size), request.unifies());
            opened = new Opened(new ParquetTable(files.shortName(this), layout, shared), size.bytes());
            tables.put(request, opened);
        }
        ParquetTable table = opened.table();
        for (TableFile file : table.layout().files()) {
            SchemaUnion.checkComplete(
                    file.footer().file(), file.footer().columns().size(), table.fields(), options);
        }
        return table;
    }

    /** For a table that finds its fields in the files by rules of its own. Their size is added to {@code size}. */
    public List<Footer> footers(List<StoredFile> files, MetadataSize.OfTable size) {
        return footers.get(files, ByteArrays.AS_MARKED, size);
    }

    public ParquetTable table(String name, TableLayout layout) {
        return new ParquetTable(name, layout, shared);
    }

    private static ByteArrays byteArrays(ReadOptions options) {
        boolean asText = options.flag("binary_as_string").orElse(false);
        if (!options.flag("string_as_binary").orElse(false)) {
            return asText ? ByteArrays.TEXT : ByteArrays.AS_MARKED;
        }
        if (asText) {
            throw ReadOptions.invalid("string_as_binary", "contradicts binary_as_string");
        }
        return ByteArrays.BINARY;
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return ParquetWriter.create(target, fields, options, memory);
    }

    @Override
    public void resizeCaches(double share) {
        footers.resize(share);
        tables.resize(share);
        shared.bounds().resize(share);
        shared.indexes().resize(share);
        shared.buffers().resize(share);
    }
}
