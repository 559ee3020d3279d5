package dev.sheaf.logical.catalog;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a stored table, file by file. Columns and their types are the table's in every file. */
public interface TableFiles {
    /** The raw values from {@code min} to {@code max}, both included. */
    record Span(long min, long max) {}

    /**
     * One data file.
     *
     * @param key the same in any process and version for as long as the file has the same rows
     * @param bounds null if they are unknown
     * @param hasDeletedRows if so, the bounds need not be values
     */
    record File(String key, @Nullable Span bounds, boolean hasDeletedRows) {}

    /** With the bounds of {@code timeField}, which is a timestamp. */
    List<File> list(int timeField);

    /** False only if it is certain that nothing but appends and merges have led here from an earlier version. */
    boolean mayLackRowsOf(TableFiles earlier);

    Table rowsOf(Collection<String> keys);
}
