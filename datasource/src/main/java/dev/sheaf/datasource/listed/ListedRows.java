package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.exec.type.Scalar;

/** Rows of which a log knows something: those of one file, or of a group of files. Thread-safe. */
public interface ListedRows {
    long UNCOUNTED = -1;

    /** With those that are deleted; or {@link #UNCOUNTED}. */
    long rowCount();

    /** In the field's logged type. The field is a column, or lies within structs only. */
    Bounds bounds(ListedField field);

    /** See {@link Zones#mayContain}. */
    default boolean mayContain(ListedField field, Scalar value) {
        return true;
    }
}
