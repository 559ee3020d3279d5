package dev.sheaf.datasource.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.List;

/** A column of a table, and the key and the shape of the values from which it is cast. */
record JsonColumn(Field field, String key, JsonShape shape) {
    static List<JsonColumn> detected(JsonShape rows) {
        return rows.members().entrySet().stream()
                .map(member -> new JsonColumn(
                        new Field(member.getKey(), member.getValue().type()), member.getKey(), member.getValue()))
                .toList();
    }

    /** A column that the user gave, whose key may be in another case, or in no row. */
    static JsonColumn stated(Field field, JsonShape rows) {
        String key = rows.members().containsKey(field.name())
                ? field.name()
                : rows.members().keySet().stream()
                        .filter(field.name()::equalsIgnoreCase)
                        .findFirst()
                        .orElse(field.name());
        JsonShape shape = rows.members().getOrDefault(key, new JsonShape(JsonKind.NULL));
        // By way of DOUBLE, these would lose digits or their spelling.
        boolean wantsText = field.type().isDecimal() || field.type().equals(DataType.VARCHAR);
        if (wantsText && !shape.kind().isString() && shape.kind() != JsonKind.NULL) {
            return new JsonColumn(field, key, new JsonShape(JsonKind.MIXED));
        }
        if (!shape.kind().isString() && !Casts.exists(shape.type(), field.type())) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The JSON key " + key + " is " + shape.type() + ", and cannot be " + field.type());
        }
        return new JsonColumn(field, key, shape);
    }
}
