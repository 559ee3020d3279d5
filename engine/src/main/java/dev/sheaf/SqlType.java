package dev.sheaf;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.SqlExpression;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A SQL type, taken apart. Immutable. */
public final class SqlType {
    private final DataType type;

    SqlType(DataType type) {
        this.type = type;
    }

    /** The type that a {@code CAST} means by this text, such as {@code numeric(9, 2)} or {@code TEXT[]}. */
    public static SqlType of(String text) {
        return new SqlType(Failures.guard(() -> SqlExpression.type(text)));
    }

    static List<SqlType> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new SqlType(field.type().uncollated()))
                .toList();
    }

    DataType dataType() {
        return type;
    }

    /** Its first spelling in the manual, without parameters: {@code DECIMAL}, {@code LIST}, or {@code NULL} for a bare NULL. */
    public String name() {
        return type.kind().name();
    }

    public boolean isNumeric() {
        return type.isNumeric();
    }

    /** A decimal's digits, and zero for any other type. */
    public int precision() {
        return type.precision();
    }

    /** A decimal's digits after the point, and zero for any other type. */
    public int scale() {
        return type.scale();
    }

    /** A struct's fields, a list's {@code element}, or a map's {@code key} and {@code value}. Other types have none. */
    public SequencedMap<String, SqlType> children() {
        var children = new LinkedHashMap<String, SqlType>();
        type.children().forEach(child -> children.put(child.name(), new SqlType(child.type())));
        return Collections.unmodifiableSequencedMap(children);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof SqlType other && type.equals(other.type);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    /** As {@code CAST} spells it. */
    @Override
    public String toString() {
        return type.toString();
    }
}
