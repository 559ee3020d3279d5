package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import org.jspecify.annotations.Nullable;

/** Converts one row, which is not NULL. An instance belongs to one worker. */
@FunctionalInterface
interface RowCast {
    /** Returns false if the value has no counterpart in the target type. */
    boolean convert(FlatVector source, int row, FlatVector result);

    /** A faster way through a whole batch. After false, each row goes through {@link #convert} instead. */
    default boolean convertAll(FlatVector source, Selection rows, FlatVector result) {
        return false;
    }

    /** Why the last row did not convert, if there is more to say than that it is invalid or out of range. */
    default @Nullable String reason() {
        return null;
    }
}
