package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.type.Field;
import java.util.List;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file's schema has it.
 *
 * @param id by which a table format finds it after a change of name
 * @param children one for each child of its type
 */
public record FileField(Field field, @Nullable Integer id, boolean isRequired, List<FileField> children) {
    /** Optional at every level, and without ids. */
    public static FileField of(Field field) {
        return new FileField(
                field,
                null,
                false,
                field.type().children().stream().map(FileField::of).toList());
    }

    FileField required() {
        return new FileField(field, id, true, children);
    }

    Type.Repetition repetition() {
        return isRequired ? Type.Repetition.REQUIRED : Type.Repetition.OPTIONAL;
    }
}
