package dev.sheaf.server.flight;

import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Arrow schemas with the metadata from which drivers take a column's SQL type. */
final class ResultSchemas {
    static final Schema NO_COLUMNS = new Schema(List.of());

    private ResultSchemas() {}

    static Schema of(List<Field> columns) {
        return describe(columns, UnaryOperator.identity());
    }

    /** The JDBC driver writes a time as milliseconds, whatever unit it is asked for. */
    static Schema ofParameters(List<Field> parameters) {
        return describe(parameters, type -> switch (type) {
            case ArrowType.Timestamp time -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, time.getTimezone());
            case ArrowType.Time _ -> new ArrowType.Time(TimeUnit.MILLISECOND, Integer.SIZE);
            default -> type;
        });
    }

    private static Schema describe(List<Field> fields, UnaryOperator<ArrowType> adjust) {
        return new Schema(fields.stream().map(field -> describe(field, adjust)).toList());
    }

    private static org.apache.arrow.vector.types.pojo.Field describe(Field field, UnaryOperator<ArrowType> adjust) {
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
                plain.getName(),
                new FieldType(true, adjust.apply(plain.getType()), null, metadata),
                plain.getChildren());
    }
}
