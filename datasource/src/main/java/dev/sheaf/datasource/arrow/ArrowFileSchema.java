package dev.sheaf.datasource.arrow;

import dev.sheaf.storage.Interner;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** A file's fields as it stores them, and the column that each becomes. */
public record ArrowFileSchema(List<Field> stored, List<ArrowFile.Column> columns) {
    private static final Interner<ArrowFileSchema> SHARED = new Interner<>();

    /** Files of equal schemas get one object. */
    public static ArrowFileSchema of(List<Field> stored, List<ArrowFile.Column> columns) {
        return SHARED.intern(new ArrowFileSchema(stored, columns));
    }
}
