package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.meta.FooterCache;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.parquet.write.ParquetWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Opens the Parquet tables of one session, and keeps what they share: footers, estimates and buffers. */
public final class ParquetFormat implements FileFormat {
    private final FooterCache footers;
    private final BufferPool buffers = new BufferPool();
    private final SizedCache<Request, ParquetTable> tables =
            new SizedCache<>(FooterCache.CAPACITY, ParquetTable::footerBytes);

    private record Request(List<String> locations, boolean binaryAsString) {}

    public ParquetFormat(Storage storage) {
        footers = new FooterCache(storage);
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
        options.requireKnown("Parquet", List.of("binary_as_string", "union_by_name"));
        var request =
                new Request(files.locations(), options.flag("binary_as_string").orElse(false));
        ParquetTable table = tables.get(request);
        if (table == null || !table.versions().equals(files.files())) {
            TableLayout layout = TableLayout.merge(files.files().stream()
                    .map(footers::get)
                    .map(footer -> request.binaryAsString() ? footer.withBinaryAsString() : footer)
                    .toList());
            table = new ParquetTable(files.shortName(this), layout, files.storage(), buffers);
            tables.put(request, table);
        }
        for (TableFile file : table.layout().files()) {
            SchemaUnion.checkComplete(
                    file.footer().file(), file.footer().columns().size(), table.fields(), options);
        }
        return table;
    }

    @Override
    public BatchWriter create(Path target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return ParquetWriter.create(target, fields, options, memory);
    }

    @Override
    public void resizeCaches(double share) {
        footers.resize(share);
        tables.resize(share);
        buffers.resize(share);
    }
}
