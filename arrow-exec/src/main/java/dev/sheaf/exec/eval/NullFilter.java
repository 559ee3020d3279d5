package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** {@code IS NULL}, or {@code IS NOT NULL} unless {@code selectsNulls}. */
final class NullFilter implements RowFilter {
    private final Evaluator operand;
    private final boolean selectsNulls;
    private final Selection output;

    NullFilter(Evaluator operand, boolean selectsNulls, Workspace workspace) {
        this.operand = operand;
        this.selectsNulls = selectsNulls;
        output = workspace.selection();
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        Vector values = operand.evaluate(columns, rows);
        if (!selectsNulls) {
            return output.withoutNulls(rows, values);
        }
        if (!values.mayHaveNulls()) {
            return output.setCount(0);
        }
        return output.setCount(
                selectNulls(values.base().nulls(), values.ids(), rows.rows(), rows.count(), output.rows()));
    }

    private static int selectNulls(boolean[] nulls, int[] ids, int[] rows, int count, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += nulls[ids[row]] ? 1 : 0;
        }
        return kept;
    }
}
