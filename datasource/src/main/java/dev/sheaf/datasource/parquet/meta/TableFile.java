package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.TypeKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of a table, which of its columns holds each field of the table, and which of its rows are deleted. */
public final class TableFile {
    private final Footer footer;
    private final Map<Integer, FileColumn> columnsByField;

    private final DeletedRows deleted;

    TableFile(Footer footer, Map<Integer, FileColumn> columnsByField) {
        this(footer, columnsByField, DeletedRows.NONE);
    }

    public TableFile(Footer footer, Map<Integer, FileColumn> columnsByField, DeletedRows deleted) {
        this.footer = footer;
        this.columnsByField = columnsByField;
        this.deleted = deleted;
    }

    public DeletedRows deleted() {
        return deleted;
    }

    /** The rows of a row group that are not deleted. */
    public long liveRows(int rowGroup) {
        return footer.rowCount(rowGroup) - deleted.countIn(rowGroup);
    }

    public Footer footer() {
        return footer;
    }

    Map<Integer, FileColumn> columnsByField() {
        return columnsByField;
    }

    TableFile withColumns(Map<Integer, FileColumn> others) {
        return new TableFile(footer, others, deleted);
    }

    public boolean canRead(int field) {
        return unsupported(columnsByField.get(field)) == null;
    }

    /**
     * The column that holds a field, perhaps in a narrower type, or null if the field is NULL throughout this file.
     *
     * @throws SheafException if the column is one that cannot be read
     */
    public @Nullable FileColumn stored(int field) {
        FileColumn column = columnsByField.get(field);
        if (unsupported(column) instanceof FileColumn.Unsupported(String name, String reason, ErrorKind kind)) {
            throw footer.file().error(kind, "column '" + name + "' " + reason, null);
        }
        return column == null || column.type().kind() == TypeKind.NULL ? null : column;
    }

    /** As {@link #stored}, but null for a nested column too, which has no chunk of its own. */
    public @Nullable LeafColumn column(int field) {
        return stored(field) instanceof LeafColumn leaf ? leaf : null;
    }

    private static @Nullable FileColumn unsupported(@Nullable FileColumn column) {
        if (column instanceof NestedColumn nested) {
            return nested.leaves()
                    .filter(FileColumn.Unsupported.class::isInstance)
                    .findFirst()
                    .orElse(null);
        }
        return column instanceof FileColumn.Unsupported ? column : null;
    }
}
