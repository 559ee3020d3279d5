package dev.sheaf.datasource.dataset;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.arrow.ArrowFileSchema;
import dev.sheaf.datasource.arrow.ArrowFileTable;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Opens ORC files. Arrow Dataset gives no control over stripes, so a file is one morsel. */
public final class OrcFormat implements FileFormat {
    private final SizedCache<StoredFile, ArrowFile> inspected;

    public OrcFormat(MemoryBudget budget) {
        inspected = new SizedCache<>(budget, MetadataSize.CACHE_BYTES, ArrowFile::heapBytes);
    }

    @Override
    public List<String> names() {
        return List.of("orc");
    }

    @Override
    public List<String> extensions() {
        return List.of(".orc");
    }

    @Override
    public Table open(FileSet files, ReadOptions options) {
        options.requireKnown("ORC", List.of("union_by_name"));
        DatasetLibrary.require();
        return ArrowFileTable.open(
                files.shortName(this),
                files,
                file -> inspected.get(file, _ -> inspect(files.storage(), file)),
                options);
    }

    private static OrcFile inspect(Storage storage, StoredFile file) {
        try (FileInput input = storage.open(file)) {
            Schema schema = DatasetReader.schema(file);
            Set<Integer> wrapping = OrcFooter.columnsBeyondNanoseconds(input);
            var columns = new ArrayList<ArrowFile.Column>();
            for (Field field : schema.getFields()) {
                var column = ArrowFile.Column.of(field, ArrowTypes.NO_DICTIONARIES);
                columns.add(wrapping.contains(columns.size()) ? outOfRange(column) : column);
            }
            return new OrcFile(storage, file, ArrowFileSchema.of(schema.getFields(), columns));
        } catch (IOException | RuntimeException e) {
            throw ArrowFile.explain(file, e);
        }
    }

    private static ArrowFile.Column outOfRange(ArrowFile.Column column) {
        return new ArrowFile.Column(
                column.field(),
                "the column '" + column.field().name()
                        + "' has a timestamp outside 1677-09-21 to 2262-04-11, or no statistics that rule one out,"
                        + " and so cannot be read from ORC. The other columns can");
    }

    private record OrcFile(Storage storage, StoredFile file, ArrowFileSchema schema) implements ArrowFile {
        @Override
        public List<Column> columns() {
            return schema.columns();
        }

        @Override
        public OptionalLong rowCount() {
            return OptionalLong.empty();
        }

        @Override
        public int sections() {
            return 1;
        }

        @Override
        public ArrowReader open(int section, List<Integer> wanted, BufferAllocator allocator) throws IOException {
            var projected = new Schema(wanted.stream().map(schema.stored()::get).toList());
            return new DatasetReader(storage, file, projected, allocator);
        }
    }

    @Override
    public void resizeCaches(double share) {
        inspected.resize(share);
    }
}
