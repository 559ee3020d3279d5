package dev.sheaf.delta;

import dev.sheaf.datasource.listed.DeletedPositions;
import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.listed.ListedFile;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A data file of one version. Its statistics stay text until a filter asks about a column. */
final class DeltaFile implements ListedFile {
    private static final BitSet NONE = new BitSet();

    private record DeletedIn(String file, DeletionVector vector) {}

    private final DeltaFolder folder;
    private final DeltaSchema schema;
    private final String location;
    private final Action.FileAction add;
    private final long rowCount;
    private final Map<String, Scalar> partitionValues = new HashMap<>();
    private final Map<List<String>, Bounds> bounds = new ConcurrentHashMap<>();

    DeltaFile(DeltaFolder folder, DeltaSchema schema, String location, Action.FileAction add) {
        this.folder = folder;
        this.schema = schema;
        this.location = location;
        this.add = add;
        rowCount = DeltaStatistics.parse(add.stats()).rowCount();
        schema.partitionColumns().forEach(column -> partitionValues.put(column.name(), partitionValue(column)));
    }

    private Scalar partitionValue(ListedField column) {
        String key = schema.physicalPath(column).getFirst();
        Map<String, @Nullable String> values = Objects.requireNonNullElse(add.partitionValues(), Map.of());
        String text = values.get(values.keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElse(key));
        if (text == null || text.isEmpty()) {
            return Scalar.nullOf(column.type());
        }
        Scalar value = DeltaStatistics.value(text, column.type());
        if (value == null) {
            throw folder.corrupt("the partition value '" + text + "' of " + add.path() + " is not a " + column.type());
        }
        return value;
    }

    @Override
    public StoredFile locate() {
        return folder.tables().storage().require(location);
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public @Nullable Scalar constant(ListedField column) {
        return partitionValues.get(column.name());
    }

    @Override
    public Bounds bounds(ListedField field) {
        List<String> path = schema.physicalPath(field);
        Scalar constant = path.size() == 1 ? constant(field) : null;
        return constant != null
                ? Bounds.of(constant)
                : bounds.computeIfAbsent(
                        path, _ -> DeltaStatistics.parse(add.stats()).bounds(path, field.type()));
    }

    @Override
    public BitSet deletedRows() {
        DeletionVector vector = add.deletionVector();
        if (vector == null) {
            return NONE;
        }
        Supplier<BitSet> load = () -> {
            var deleted = new DeletedPositions(location, rowCount);
            vector.read(folder).forEach(deleted::add);
            return deleted.rows();
        };
        return folder.tables().cached(new DeletedIn(location, vector), load, rows -> rows.size() / Byte.SIZE);
    }
}
