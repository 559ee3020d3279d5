package dev.sheaf.server.flight;

import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.HashMap;
import java.util.List;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Arrow schemas with the metadata from which drivers take a column's SQL type. */
final class ResultSchemas {
    static final Schema NO_COLUMNS = new Schema(List.of());

    private ResultSchemas() {}

    static Schema of(List<Field> fields) {
        return new Schema(fields.stream().map(ResultSchemas::describe).toList());
    }

    private static org.apache.arrow.vector.types.pojo.Field describe(Field field) {
        DataType type = field.type();
        var described =
                new FlightSqlColumnMetadata.Builder().typeName(type.kind().name());
        if (type.isDecimal()) {
            described.precision(type.precision()).scale(type.scale());
        }
        var plain = ArrowColumns.field(field);
        var metadata = new HashMap<>(plain.getMetadata());
        metadata.putAll(described.build().getMetadataMap());
        return new org.apache.arrow.vector.types.pojo.Field(
                plain.getName(), new FieldType(true, plain.getType(), null, metadata), plain.getChildren());
    }
}
