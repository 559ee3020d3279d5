package dev.sheaf.logical.statement;

import java.util.List;

/**
 * What the columns of a {@link Statement.ChangeRows} mean. Each row of its query is one row to insert, update or delete.
 * The numbers are positions among its columns, or {@link #ABSENT}.
 *
 * <p>For example, {@code UPDATE t SET a = 1 RETURNING a + b} gives {@code a}, {@code b}, the row's id and {@code a + b}.
 *
 * @param hasValues whether the table's columns come first, as they are to be written. If not, every row is deleted
 * @param rowId the id of the row that it changes, or NULL for a new one. If ids can repeat or rows are updated, they ascend
 * @param deletes a BOOLEAN that is true if the row is deleted
 * @param violation a VARCHAR that is NULL, or else the reason why the statement must fail
 * @param keyNumbers for some unique keys, a BIGINT from 1 that is the same in rows with equal keys, and NULL if the key is
 * @param skipsRepeats whether a row with the id or a key number of an earlier one is passed over. If not, it is an error
 * @param returned the columns of the statement's result, if it has one
 */
public record ChangeLayout(
        boolean hasValues,
        int rowId,
        int deletes,
        int violation,
        List<Integer> keyNumbers,
        boolean skipsRepeats,
        List<Integer> returned) {
    public static final int ABSENT = -1;

    /** New rows, and nothing else. */
    public static final ChangeLayout VALUES =
            new ChangeLayout(true, ABSENT, ABSENT, ABSENT, List.of(), false, List.of());

    public ChangeLayout returning(List<Integer> columns) {
        return new ChangeLayout(hasValues, rowId, deletes, violation, keyNumbers, skipsRepeats, columns);
    }
}
