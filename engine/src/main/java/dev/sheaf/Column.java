package dev.sheaf;

import dev.sheaf.exec.type.Field;
import java.util.List;

/**
 * A column of a result.
 *
 * @param type the SQL type as {@code CAST} spells it, such as {@code DECIMAL(15,2)}
 */
public record Column(String name, String type) {
    static List<Column> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new Column(field.name(), field.type().uncollated().toString()))
                .toList();
    }
}
