package dev.sheaf.iceberg.write;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import java.math.BigDecimal;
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
    private static final long MICROS_PER_HOUR = 3_600_000_000L;

    private final PartitionSpec spec;
    private final List<Key> keys = new ArrayList<>();
    private final Map<List<@Nullable Object>, Integer> numbers = new HashMap<>();
    private final List<List<@Nullable Object>> values = new ArrayList<>();

    private record Key(
            int column, Field source, Transform<?, ?> transform, Function<Object, @Nullable Object> function) {
        @Nullable
        Object of(Scalar value) {
            Object stored = StoredTypes.value(value);
            Object partition = stored == null ? null : function.apply(stored);
            if (partition != null && overflows(value, partition)) {
                throw new SheafException(
                        SqlState.OUT_OF_RANGE,
                        "The value " + value + " of the column \"" + source.name()
                                + "\" is out of range for its partition transform, " + transform);
            }
            return partition;
        }

        /** The library lets it wrap around, which would hide the row from filters. */
        private boolean overflows(Scalar value, Object partition) {
            DataType type = source.type();
            if (transform.toString().equals("hour") && type.kind() != TypeKind.TIMESTAMP_NS) {
                return Math.floorDiv(value.low(), MICROS_PER_HOUR) != (Integer) partition;
            }
            return transform.preservesOrder()
                    && switch (partition) {
                        case BigDecimal decimal -> decimal.precision() > type.precision();
                        case Number number -> type.isInteger() && number.longValue() > value.low();
                        default -> false;
                    };
        }
    }

    /** {@code stored} are the columns of {@code schema}. */
    @SuppressWarnings("unchecked")
    Partitions(PartitionSpec spec, Schema schema, List<Field> stored) {
        this.spec = spec;
        for (PartitionField field : spec.fields()) {
            NestedField source = schema.asStruct().field(field.sourceId());
            if (field.transform().isVoid()) {
                keys.add(new Key(0, stored.getFirst(), field.transform(), _ -> null));
            } else if (source == null) {
                throw DataWriter.unsupported("is partitioned by a field of a struct");
            } else {
                int column = schema.columns().indexOf(source);
                var transform = (Transform<Object, Object>) field.transform();
                keys.add(new Key(column, stored.get(column), transform, transform.bind(source.type())));
            }
        }
    }

    int numberOf(Batch batch, int row) {
        List<@Nullable Object> partition = new ArrayList<>(keys.size());
        for (Key key : keys) {
            partition.add(key.of(batch.column(key.column).get(row, key.source.type())));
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
