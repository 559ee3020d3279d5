package dev.sheaf.exec.limit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/** The most columns of a table or a query. A star can double them with each subquery, and a short line of commas has a million. */
public final class ColumnCount {
    public static final int MAX = 100_000;

    private ColumnCount() {}

    public static void check(int columns) {
        if (columns > MAX) {
            throw new SheafException(ErrorKind.RESOURCE, "Too many columns: the limit is " + MAX);
        }
    }
}
