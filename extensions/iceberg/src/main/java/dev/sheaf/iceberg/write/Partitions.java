package dev.sheaf.iceberg.write;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Numbers the partitions of the rows that it is shown, from zero. For one thread. */
final class Partitions {
    private final PartitionSpec spec;
    private final List<Key> keys = new ArrayList<>();
    private final Map<List<@Nullable Object>, Integer> numbers = new HashMap<>();
    private final List<List<@Nullable Object>> values = new ArrayList<>();

    private record Key(int column, DataType type, Function<Object, @Nullable Object> transform) {}

    /** {@code stored} are the columns of {@code schema}. */
    @SuppressWarnings("unchecked")
    Partitions(PartitionSpec spec, Schema schema, List<Field> stored) {
        this.spec = spec;
        for (PartitionField field : spec.fields()) {
            NestedField source = schema.asStruct().field(field.sourceId());
            if (field.transform().isVoid()) {
                keys.add(new Key(0, stored.getFirst().type(), _ -> null));
            } else if (source == null) {
                throw DataWriter.unsupported("is partitioned by a field of a struct");
            } else {
                int column = schema.columns().indexOf(source);
                var transform = (Transform<Object, Object>) field.transform();
                keys.add(new Key(column, stored.get(column).type(), transform.bind(source.type())));
            }
        }
    }

    int numberOf(Batch batch, int row) {
        List<@Nullable Object> partition = new ArrayList<>(keys.size());
        for (Key key : keys) {
            Object value = StoredTypes.value(batch.column(key.column).get(row, key.type));
            partition.add(value == null ? null : key.transform.apply(value));
        }
        return numbers.computeIfAbsent(partition, _ -> {
            values.add(partition);
            return values.size() - 1;
        });
    }

    StructLike get(int number) {
        var data = new PartitionData(spec.partitionType());
        for (int i = 0; i < keys.size(); i++) {
            data.set(i, values.get(number).get(i));
        }
        return data;
    }
}
