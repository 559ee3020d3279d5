package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** A predicate as a column of booleans: TRUE where its filter selects. */
final class PredicateValue implements Evaluator {
    private final RowFilter filter;
    private final UnaryOperator<Selection> presentAmong;
    private final FixedVector result;

    private PredicateValue(RowFilter filter, UnaryOperator<Selection> presentAmong, Workspace workspace) {
        this.filter = filter;
        this.presentAmong = presentAmong;
        result = workspace.fixedVector();
    }

    static PredicateValue of(StrictPredicate predicate, Workspace workspace) {
        return new PredicateValue(predicate, _ -> predicate.lastPresent(), workspace);
    }

    static PredicateValue neverNull(RowFilter predicate, Workspace workspace) {
        return new PredicateValue(predicate, UnaryOperator.identity(), workspace);
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Selection matched = filter.select(columns, rows);
        result.reset();
        PresentRows.setOthersNull(rows, presentAmong.apply(rows), result);
        Arrays.fill(result.values(), 0, rows.end(), 0);
        setTrue(result.values(), matched.rows(), matched.count());
        return result;
    }

    private static void setTrue(long[] values, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            values[rows[i]] = 1;
        }
    }
}
