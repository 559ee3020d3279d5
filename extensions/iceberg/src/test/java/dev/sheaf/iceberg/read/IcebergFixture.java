package dev.sheaf.iceberg.read;

import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.files.FilesFixture;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.AllowedPaths;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** An Iceberg table at {@code '@/t'}. */
abstract class IcebergFixture extends FilesFixture {
    static final Schema ID_AND_NAME =
            new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "name", Types.StringType.get()));
    static final String IDS = "{id: 1, name: 2}";

    LibraryTable create(int formatVersion) {
        return create(formatVersion, ID_AND_NAME, PartitionSpec.unpartitioned());
    }

    LibraryTable create(int formatVersion, Schema schema, PartitionSpec spec) {
        return new LibraryTable(folder.resolve("t"), formatVersion, schema, spec);
    }

    /** The ids from {@code from} up to {@code to}, each with a name such as {@code n7}. */
    static String numbered(int from, int to) {
        return "SELECT i::INTEGER AS id, 'n' || i AS name FROM range(" + from + ", " + to + ") t(i)";
    }

    Table open() {
        return new FileFormats(() -> AllowedPaths.ANYWHERE, new MemoryBudget(1L << 30))
                .open(List.of(folder + "/t"), null, ReadOptions.NONE);
    }
}
