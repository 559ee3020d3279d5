package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** {@code IS NOT DISTINCT FROM}, or {@code IS DISTINCT FROM} unless {@code selectsSame}. */
final class NullSafeEquality implements RowFilter {
    private final StrictPredicate equality;
    private final boolean selectsSame;
    private final Selection distinct;
    private final Selection same;

    NullSafeEquality(StrictPredicate equality, boolean selectsSame, Workspace workspace) {
        this.equality = equality;
        this.selectsSame = selectsSame;
        distinct = workspace.selection();
        same = workspace.selection();
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        Selection equal = equality.select(columns, rows);
        Vector left = equality.lastOperand(0);
        Vector right = equality.lastOperand(1);
        if (!left.mayHaveNulls() || !right.mayHaveNulls()) {
            return selectsSame ? equal : distinct.setDifference(rows, equal);
        }
        dropPairsOfNulls(left, right, distinct.setDifference(rows, equal));
        return selectsSame ? same.setDifference(rows, distinct) : distinct;
    }

    private static void dropPairsOfNulls(Vector left, Vector right, Selection selection) {
        boolean[] leftNulls = left.base().nulls();
        boolean[] rightNulls = right.base().nulls();
        int[] leftIds = left.ids();
        int[] rightIds = right.ids();
        int[] rows = selection.rows();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += leftNulls[leftIds[row]] && rightNulls[rightIds[row]] ? 0 : 1;
        }
        selection.setCount(kept);
    }
}
