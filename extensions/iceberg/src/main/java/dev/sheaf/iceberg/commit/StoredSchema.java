package dev.sheaf.iceberg.commit;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.iceberg.read.IcebergTypes;
import dev.sheaf.iceberg.write.StoredTypes;
import dev.sheaf.sql.SqlExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Gives new columns their Iceberg types and ids. Where a field at any depth is stored as a wider type, the table property
 * {@code sheaf.type.ID} has its own. An id keeps one type for good, so the property holds for old snapshots too.
 */
final class StoredSchema {
    private static final String TYPE_PROPERTY = "sheaf.type.";

    private final Map<String, String> properties = new HashMap<>();
    private int lastId;

    StoredSchema(int lastId) {
        this.lastId = lastId;
    }

    int lastId() {
        return lastId;
    }

    /** Those of the fields that it has made. */
    Map<String, String> properties() {
        return properties;
    }

    /** Numbers the fields, and then those within each, as Iceberg numbers a new table's. */
    List<NestedField> add(List<Field> fields) {
        int firstId = lastId + 1;
        lastId += fields.size();
        var added = new ArrayList<NestedField>();
        for (Field field : fields) {
            int id = firstId + added.size();
            added.add(NestedField.optional(id, field.name(), typeOf(id, field.type())));
        }
        return added;
    }

    private Type typeOf(int id, DataType type) {
        List<NestedField> parts = add(type.children());
        return switch (type.kind()) {
            case STRUCT -> Types.StructType.of(parts);
            case LIST ->
                Types.ListType.ofOptional(
                        parts.getFirst().fieldId(), parts.getFirst().type());
            case MAP ->
                Types.MapType.ofOptional(
                        parts.getFirst().fieldId(),
                        parts.getLast().fieldId(),
                        parts.getFirst().type(),
                        parts.getLast().type());
            default -> primitive(id, type);
        };
    }

    private Type primitive(int id, DataType type) {
        Type stored = StoredTypes.primitive(type);
        if (!IcebergTypes.typeOf(NestedField.optional(id, "value", stored)).equals(type)) {
            // Throws for a type that could not be read back, which must not be written.
            var _ = SqlExpression.type(type.toString());
            properties.put(TYPE_PROPERTY + id, type.toString());
        }
        return stored;
    }

    static List<Field> declaredFields(Schema schema, Map<String, String> properties) {
        return declaredFields(schema.columns(), properties);
    }

    private static List<Field> declaredFields(List<NestedField> fields, Map<String, String> properties) {
        return fields.stream()
                .map(field -> new Field(field.name(), declaredType(field, properties)))
                .toList();
    }

    static DataType declaredType(NestedField field, Map<String, String> properties) {
        List<Field> parts = declaredFields(IcebergTypes.children(field.type()), properties);
        String recorded = properties.get(TYPE_PROPERTY + field.fieldId());
        return switch (field.type().typeId()) {
            case STRUCT -> DataType.struct(parts);
            case LIST -> DataType.list(parts.getFirst().type());
            case MAP -> DataType.map(parts.getFirst().type(), parts.getLast().type());
            default -> {
                DataType own = recorded == null ? null : SqlExpression.type(recorded);
                // Another engine may have widened the field since.
                yield own != null && StoredTypes.primitive(own).equals(field.type()) ? own : IcebergTypes.typeOf(field);
            }
        };
    }
}
