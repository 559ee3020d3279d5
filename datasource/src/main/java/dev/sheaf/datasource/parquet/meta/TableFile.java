package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.TypeKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of a table, and which of its columns holds each field of the table. */
public final class TableFile {
    private final Footer footer;
    private final Map<Integer, FileColumn> columnsByField;

    TableFile(Footer footer, Map<Integer, FileColumn> columnsByField) {
        this.footer = footer;
        this.columnsByField = columnsByField;
    }

    public Footer footer() {
        return footer;
    }

    public boolean canRead(int field) {
        return !(columnsByField.get(field) instanceof FileColumn.Unsupported);
    }

    /**
     * The column that holds a field, perhaps in a narrower type, or null if the field is NULL throughout this file.
     *
     * @throws SheafException if the column is one that cannot be read
     */
    public @Nullable LeafColumn column(int field) {
        return switch (columnsByField.get(field)) {
            case null -> null;
            case LeafColumn leaf -> leaf.type().kind() == TypeKind.NULL ? null : leaf;
            case FileColumn.Unsupported(String name, String reason) ->
                throw footer.file().error(ErrorKind.UNSUPPORTED, "column '" + name + "' " + reason, null);
        };
    }
}
