package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.Scalar;

/** Stretches of a table's rows, such as row groups or pages, with what is known of each field in each of them. */
public interface Zones {
    int count();

    /** The bounds in each zone, in the field's type. Nobody writes to the array. */
    Bounds[] bounds(int field);

    /**
     * Whether a value that lies within the bounds may really occur, for formats that can tell.
     *
     * @param value not NULL, and of the field's type or of a numeric type that holds all of its values exactly
     */
    default boolean mayContain(int zone, int field, Scalar value) {
        return true;
    }
}
